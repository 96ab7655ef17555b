"""A lesson: what a source says, worded as an entry, before it is tied to a place in the repository."""

from dataclasses import dataclass, field, replace

from brain.capture.prose import markers, wording
from brain.model.candidate import MARKED as MARKED, Candidate
from brain.model.entry import Entry, Kind
from brain.model.origins import Origin


@dataclass(frozen=True)
class Lesson:
    kind: Kind
    title: str
    body: str
    quote: str
    reason: str
    confidence: float
    facts: dict[str, float] = field(default_factory=dict)  # how it was cut from a commit message, for ranking
    marked: bool = False
    modelled: bool = False  # a language model wrote or reworded it
    fixed: bool = False  # it tells of a bug that its commit fixed
    part: str = ""  # of a squashed message, where the lesson is that part's alone
    former_quote: str = ""  # what an earlier release cut for it, by which a decision on that is known
    unseen: float | None = None  # the network's chance that the code does not show it, if it read the message

    def propose(self, origin: Origin, source: dict[str, str], paths: list[str], created: str) -> Candidate:
        entry = Entry(kind=self.kind, title=self.title, body=self.body, paths=paths, created=created, source=source)
        return Candidate(
            entry=replace(entry, state="fixed") if self.fixed and self.kind == "gotcha" else entry,
            quote=self.quote,
            origin=origin,
            reason=self.reason,
            confidence=self.confidence,
            modelled=self.modelled,
            former_quotes=[self.former_quote] if self.former_quote else [],
        )


def marked_lesson(marked: markers.Marked, reason: str) -> Lesson:
    title, body = wording.title_and_body(marked.text)
    body = "\n\n".join(filter(None, [body, marked.block]))
    return Lesson(marked.kind, title, body, marked.text, reason, MARKED, marked=True)
