"""What a step of setting up did, and what is left for the user."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from brain.model.candidate import Candidate

if TYPE_CHECKING:  # `status` loads this module, and has no use for the importer
    from brain.capture.rule_files.gains import Offer


@dataclass
class SetupReport:
    workflow: str = ""
    scope: str = ""  # where approved entries go
    changes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)  # what is left for the user to do
    complete: bool = True  # false while the preset wants hooks and they would not fire
    hooks: bool = False  # whether commits are now captured
    rule_files: list[str] = field(default_factory=list)  # the files with rules that have not been imported
    hosts: list[str] = field(default_factory=list)  # the hosts that it connected, or found connected
    refused: list[str] = field(default_factory=list)  # hosts whose settings could not be changed
    joined: bool = False  # the repository already had `.brain/`, so this is a teammate's set-up
    unread_history: bool = False  # whether there are commits, and `learn` has never run
    offers: list["Offer"] = field(default_factory=list)  # the rules among `rule_files` that would gain by an import
    lessons: list[Candidate] = field(default_factory=list)  # the best few of those that it queued from the history
    polish_model: str | None = None  # the model that `review --polish` would use

    def take(self, other: "SetupReport") -> None:
        """Add what another step did to this report."""
        self.changes += other.changes
        self.advice = list(dict.fromkeys([*self.advice, *other.advice]))  # several hosts may give the same
        self.hosts += other.hosts
        self.refused += other.refused
