"""Text that a person or an agent hands over, as a source."""

from brain.capture import markers, wording
from brain.model.candidate import Candidate, Origin
from brain.model.entry import Entry, Kind, utc_date
from brain.model.errors import UsageError
from brain.model.secrets import redact
from brain.model.text import printable

MAX_LENGTH = 100_000


def propose(text: str, origin: Origin, *, kind: Kind | None, task: str | None, paths: list[str]) -> list[Candidate]:
    """One candidate for each marker line, or else one for the whole text if it states something to keep."""
    if len(text) > MAX_LENGTH:
        raise UsageError(f"The text is longer than {MAX_LENGTH:,} characters.", "Capture its lessons one by one.")
    text = redact(printable(text)).strip()
    if not text:
        raise UsageError("There is no text to capture.", 'For example: "gotcha: close the pool before forking".')
    source = {"via": origin} | ({"task": task} if task else {})

    def candidate(said: str, found_kind: Kind, reason: str, confidence: float) -> Candidate:
        title, body = wording.title_and_body(said)
        entry = Entry(kind=kind or found_kind, title=title, body=body, paths=paths, created=utc_date(), source=source)
        return Candidate(entry=entry, quote=said, origin=origin, reason=reason, confidence=confidence)

    marked = markers.find(text)
    if len(marked) == 1 and marked[0].line == 0:  # all that follows belongs to it
        rest = text.partition("\n\n")[2]
        return [
            candidate(
                f"{marked[0].text}\n\n{rest}".strip(), marked[0].kind, f"it starts with `{marked[0].word}:`", 0.95
            )
        ]
    if marked:
        return [candidate(line.text, line.kind, f"it has a `{line.word}:` line", 0.95) for line in marked]
    if kind:
        return [candidate(text, kind, f"it was given as a {kind}", 0.9)]
    if wording.says_something(text):
        return [candidate(text, wording.kind_of(text, "decision"), "it states a reason or a rule", 0.75)]
    return [candidate(text, "note", "an agent proposed it", 0.4)] if origin == "agent" else []
