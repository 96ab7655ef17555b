"""Cleaning a proposal before any of it is stored or shown."""

from dataclasses import replace
from typing import Any

from brain.model import stances
from brain.model.candidate import Candidate, id_for
from brain.model.errors import BrainError, UsageError
from brain.model.secrets import redact
from brain.model.text import printable

MAX_TITLE = 300  # characters
MAX_BODY = 200_000  # characters


def _clean(value: Any) -> Any:
    if isinstance(value, str):
        return redact(printable(value))
    if isinstance(value, list):
        return [_clean(item) for item in value]
    if isinstance(value, dict):
        return {_clean(key): _clean(item) for key, item in value.items()}
    return value


def id_of(quote: str) -> str:
    """The id that screening gives a candidate with this quote."""
    return id_for(_clean(quote))


def screen(candidate: Candidate) -> Candidate:
    """The candidate with every text redacted and printable, its fields valid, and its id."""
    from brain.model.schema import validate  # pydantic is slow to import

    quote = _clean(candidate.quote)
    id_ = candidate.id or id_for(quote)
    fields = _clean(vars(candidate.entry)) | {"id": id_ if candidate.is_new else candidate.target}
    for name, limit in (("title", MAX_TITLE), ("body", MAX_BODY)):
        if len(fields[name]) > limit:
            raise UsageError(f"The {name} is longer than {limit:,} characters.", "Shorten it.")
    try:
        entry = validate(fields, candidate.entry.kind, fields["body"].strip("\n").rstrip())
    except BrainError as error:
        raise UsageError(f"The entry is not valid: {error.message}.") from None
    if candidate.is_new:
        entry = stances.completed(entry)
    return replace(candidate, id=id_, entry=entry, quote=quote, reason=_clean(candidate.reason))
