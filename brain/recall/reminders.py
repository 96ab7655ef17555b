"""One line for a rule that a conversation has been told and now breaks. Each rule gets one in a conversation."""

from collections.abc import Sequence
from dataclasses import replace

from brain.model.entry import Entry
from brain.model.text import printable, shorten
from brain.recall.asides import Aside
from brain.recall.bundle import tokens
from brain.recall.conversation import Answer
from brain.recall.offers import Offer
from brain.store.conversations import Conversation
from brain.store.index import Index

_TITLE = 160  # characters


class Reminders:
    """The rules that one tool call breaks."""

    def __init__(self, index: Index, offers: Sequence[Offer]) -> None:
        self._breaches = {offer.key: offer.breach for offer in offers if offer.breach}
        self._entries = index.load(list(self._breaches)) if self._breaches else []
        self._due: list[tuple[Aside, Entry]] = []
        self.keys: set[str] = set()  # of the entries that the answer only reminded of

    def asides(self, known: Conversation) -> list[Aside]:
        """A rule that is new to the conversation, or has changed, is served whole instead."""
        self._due = [
            (Aside(_key(entry), self._line(entry)), entry)
            for entry in self._entries
            if known.has(entry.key, whole=True)
            and known.seen[entry.key][0] == entry.digest
            and _key(entry) not in known.told
        ]
        return [aside for aside, _ in self._due]

    def recorded(self, answer: Answer, known: Conversation) -> Answer:
        """Count the reminders that an answer holds as served."""
        # A rule that arrives with its breach has had its say. A host may also report one tool call twice.
        known.told |= {_key(entry): "" for entry in answer.entries if entry.key in self._breaches}
        told = [(aside, entry) for aside, entry in self._due if aside.lead in answer.context]
        self.keys = {entry.key for _, entry in told}
        return replace(
            answer,
            entries=[*(entry for _, entry in told), *answer.entries],
            why=answer.why | {entry.id: f"a reminder, as {self._breaches[entry.key]}" for _, entry in told},
            tokens=answer.tokens | {entry.id: tokens(aside.lead) for aside, entry in told},
        )

    def _line(self, entry: Entry) -> str:
        return printable(f"- [{entry.id}] reminder: {shorten(entry.title, _TITLE)} ({self._breaches[entry.key]})")


def _key(entry: Entry) -> str:
    return f"reminded {entry.key}"
