"""Deciding on candidates, and taking each step back. It knows nothing of the screen."""

from dataclasses import dataclass, field

from brain import api
from brain.model.text import counted, shorten


@dataclass(frozen=True)
class Step:
    what: str  # approved, dismissed or skipped
    ids: list[str]
    named: str  # in words
    in_repository: bool = False  # whether it left files to commit


def _named(entries: "list[api.Entry]") -> str:
    return f'"{shorten(entries[0].title, 50)}"' if len(entries) == 1 else counted(len(entries), "candidate")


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
        said = self._took(
            Step("approved", [id_ for id_ in ids if id_ not in untouched], _named(result.entries), bool(result.files))
        )
        replaced = [f"It supersedes {supersedes}."] * bool(supersedes and result.entries)
        return " ".join(
            [said, *replaced, *(f"Refused {id_}: {why}." for id_, why in refused.items()), *result.warnings]
        ).strip()

    def dismiss(self, ids: list[str]) -> str:
        gone = api.dismiss(self.project, ids)
        return self._took(Step("dismissed", [one.id for one in gone], _named([one.entry for one in gone])))

    def skip(self, id_: str) -> str:
        return self._took(Step("skipped", [id_], id_))

    def _took(self, step: Step) -> str:
        self.steps += [step] * bool(step.ids)
        return f"{step.what.capitalize()} {step.named}; u undoes." if step.ids else ""

    def undo(self) -> str:
        if not self.steps:
            raise api.BrainError("There is nothing to undo in this review.")
        step = self.steps[-1]
        while step.ids and step.what != "skipped":  # one that is refused stays, with those before it
            api.undo(self.project, step.ids[-1])
            step.ids.pop()
        self.steps.pop()
        return f"No longer {step.what}: {step.named}."
