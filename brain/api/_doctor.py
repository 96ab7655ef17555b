"""What is wrong with this clone's set-up."""

from brain.api._project import Project
from brain.reports import doctor as _doctor
from brain.reports.doctor import Check as Check, Diagnosis as Diagnosis


def doctor(project: Project) -> Diagnosis:
    """Check the store, settings, hooks, hosts, queue and entries, each on its own so that one fault hides no other."""
    return _doctor.doctor(project.places)
