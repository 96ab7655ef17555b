"""A message or a review thread as the network reads it: sentences of words, each opened by a mark for its place."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from brain.capture.commits.scoring.features import Read

Passage = list[tuple[str, ...]]

SUBJECT, PARAGRAPH, ITEM, NEXT, OPENER, REPLY = MARKS = (
    "#subject",
    "#paragraph",
    "#item",
    "#next",
    "#opener",
    "#reply",
)
MAX_WORDS = 70  # of one sentence
_HEADING_WORDS = 4

# Some of these are in nearly every English text of a few sentences. They are no words of the languages with glosses.
_ENGLISH = frozenset("the is are and that this with for when to of not it be we on from but if you".split())


class Opinion(NamedTuple):
    """What the network says of a passage, in log-odds."""

    worth: float  # that it holds a lesson, if it is a commit's message
    ruling: float  # the same, if it is a review thread
    unseen: float  # that its lesson cannot be read off the code
    kinds: list[float]
    points: list[float]  # for each sentence, against the others: that it holds the point
    remedies: list[float]  # likewise: that it says what to do
    rules: list[float]  # for each sentence of a thread, on its own: that it holds a ruling


def of_message(subject: Read, body: Sequence[Read]) -> Passage:
    passage = [(SUBJECT, *subject.words[:MAX_WORDS])]
    before = None
    for read in body:
        sentence = read.sentence
        mark = ITEM if sentence.listed else NEXT if before and before.paragraph == sentence.paragraph else PARAGRAPH
        heading: list[str] = []
        if sentence.heading and not (before and before.heading == sentence.heading):
            heading = [*re.findall("[a-z]+", sentence.heading.lower())[:_HEADING_WORDS], ":"]
        passage.append((mark, *heading, *read.words[:MAX_WORDS]))
        before = sentence
    return passage


def of_thread(said: Sequence[tuple[Read, int, bool]]) -> Passage:
    """Each sentence comes with the number of its remark, and whether its speaker started the thread."""
    passage = []
    before = None
    for read, remark, by_opener in said:
        mark = NEXT if remark == before else OPENER if by_opener else REPLY
        passage.append((mark, *read.words[:MAX_WORDS]))
        before = remark
    return passage


def is_english(passage: Passage) -> bool:
    """The network was taught in English only."""
    words = [word for sentence in passage for word in sentence[1:]]
    foreign = sum(not word.isascii() and word != "—" for word in words)
    return foreign <= len(words) / 25 and (len(words) < 25 or len(_ENGLISH.intersection(words)) > 1)
