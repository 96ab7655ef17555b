"""The commits of a squashed pull request, which forges list as `* subject`, a blank line, and the body."""

import math
import re
from typing import NamedTuple

from brain.model.words import content_words, stem

_MOST = 250  # parts read of one message
_SAME_SUBJECT = 0.2  # the cosine similarity of two parts' stems
_LEAST_SHARED = 5  # stems; short parts share a few by chance


class Part(NamedTuple):
    subject: str
    body: str

    @property
    def text(self) -> str:
        return f"{self.subject}{self.body}"


def parts(body: str) -> list[Part]:
    """None, unless there are several."""
    if "\n* " not in body:
        return []
    pieces = re.split(r"(?m)(?:\A\n*|\n\n)\* (.+)(?=\n\n|\n?\Z)", body)
    return list(map(Part, pieces[1::2], pieces[2::2]))[:_MOST] if len(pieces) > 3 else []


def on_new_subjects(texts: list[str]) -> list[int]:
    """The numbers of the parts that do not go on with an earlier one's subject, as the fixes after a review do."""
    stems = [set(map(stem, content_words(text))) for text in texts]
    return [number for number, own in enumerate(stems) if not any(_alike(own, other) for other in stems[:number])]


def _alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= max(_LEAST_SHARED, _SAME_SUBJECT * math.sqrt(len(one) * len(other)))
