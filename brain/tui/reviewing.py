"""Deciding on candidates, and taking each step back. It knows nothing of the screen."""

from dataclasses import dataclass, field

from brain import api
from brain.model.text import counted


@dataclass(frozen=True)
class Step:
    what: str  # approved, dismissed or skipped
    ids: list[str]
    in_repository: bool = False  # whether it left files to commit


@dataclass
class Reviewer:
    """Each method returns what to tell the person."""

    project: "api.Project"
    steps: list[Step] = field(default_factory=list)

    def having(self, *whats: str) -> set[str]:
        return {id_ for step in self.steps if step.what in whats for id_ in step.ids}

    def approve(self, ids: list[str], *, together: bool = False, supersedes: str | None = None) -> str:
        """Those that were not each on the screen count as bulk approval, which a preset may forbid."""
        result = (
            api.approve_together(self.project, ids)
            if together
            else api.approve(self.project, ids, supersedes=supersedes)
        )
        refused = {refusal.id: refusal.reason for refusal in result.refused}
        untouched = {*refused, *(candidate.id for candidate in result.already)}
        said = self._took(Step("approved", [id_ for id_ in ids if id_ not in untouched], bool(result.files)))
        return " ".join([said, *(f"Refused {id_}: {why}." for id_, why in refused.items()), *result.warnings]).strip()

    def dismiss(self, ids: list[str]) -> str:
        return self._took(Step("dismissed", [candidate.id for candidate in api.dismiss(self.project, ids)]))

    def skip(self, id_: str) -> str:
        return self._took(Step("skipped", [id_]))

    def _took(self, step: Step) -> str:
        self.steps += [step] * bool(step.ids)
        return f"{step.what.capitalize()} {counted(len(step.ids), 'candidate')}; u undoes." if step.ids else ""

    def undo(self) -> str:
        if not self.steps:
            raise api.BrainError("There is nothing to undo in this review.")
        step = self.steps[-1]
        count = len(step.ids)
        while step.ids and step.what != "skipped":  # one that is refused stays, with those before it
            api.undo(self.project, step.ids[-1])
            step.ids.pop()
        self.steps.pop()
        return f"Took back {count} {step.what}."
