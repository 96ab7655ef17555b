"""What a candidate came from, and what is left of that."""

from brain.api._project import Project
from brain.capture import evidence as _evidence
from brain.capture.evidence import Evidence as Evidence
from brain.model.candidate import Candidate


def evidence(project: Project, candidate: Candidate) -> Evidence:
    """What a candidate came from: its commit's diff (its own files first), its rule file's lines, or a quotation."""
    return _evidence.of(project.places, candidate)


def code_today(project: Project, candidate: Candidate) -> str:
    """What is left at HEAD of the code that a candidate's commit wrote, with an excerpt. Empty if it has no commit."""
    from brain.capture import code_today as today  # slow to import, and only an agent's reading needs it

    return today.of(project.places.repo, candidate)
