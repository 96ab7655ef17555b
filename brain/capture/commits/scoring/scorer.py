"""Judging a message with the trained weights."""

import json
import math
import operator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from pathlib import Path

from brain.capture.commits.scoring import features
from brain.capture.commits.scoring.features import Features, Read
from brain.capture.prose.message import Sentence
from brain.model.entry import Kind

WEIGHTS = Path(__file__).with_name("weights.json")
KINDS: tuple[Kind, ...] = ("gotcha", "decision", "convention")

Weights = dict[str, dict[str, float]]  # for `worth`, `point`, `remedy`, `written` and each kind: each feature's weight


@cache
def shipped() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


def score(weights: dict[str, float], found: Features) -> float:
    return weights.get("#bias", 0.0) + sum(map(operator.mul, map(weights.get, found, repeat(0.0)), found.values()))


@dataclass
class Judgement:
    """What the models say of one message. Answers are computed on demand, as most messages need only `worth`."""

    subject: str
    body: list[Sentence]
    weights: Weights
    gloss: bool = True  # whether other languages are read with their glosses

    @cached_property
    def reads(self) -> tuple[Read, list[Read]]:
        subject, *body = (Read.of(one, gloss=self.gloss) for one in (Sentence(self.subject, 0, False, ""), *self.body))
        return subject, body

    @cached_property
    def _message(self) -> Features:
        return features.of_message(*self.reads)

    @cached_property
    def odds(self) -> float:
        """The log-odds of its worth, within bounds."""
        return max(-7.0, min(7.0, score(self.weights["worth"], self._message)))

    @property
    def worth(self) -> float:
        """Roughly the chance that it holds lasting knowledge, rather than none."""
        return 1 / (1 + math.exp(-self.odds))

    @cached_property
    def kind(self) -> Kind:
        return max(KINDS, key=lambda kind: score(self.weights[kind], self._message))

    @cached_property
    def points(self) -> list[float]:
        """The chance that the subject, and then each sentence, is the one that holds the point."""
        return self._chances("point")

    @cached_property
    def remedies(self) -> list[float]:
        """Like `points`, for the one that says what to do about a trap."""
        return self._chances("remedy")

    @cached_property
    def _sentences(self) -> list[Features]:
        return features.of_sentences(*self.reads)

    def _chances(self, model: str) -> list[float]:
        odds = [math.exp(score(self.weights[model], found)) for found in self._sentences]
        total = sum(odds)
        return [one / total for one in odds]


def as_written(entry: Judgement, facts: Features) -> Features:
    """The features from which `grade` judges an entry."""
    return features.of_entry(*entry.reads, facts | {"worth as written": entry.odds / 3})


def grade(entry: Judgement, facts: Features) -> float:
    """From about 0 to 2: how likely a maintainer is to approve an entry as it is written."""
    return score(entry.weights["written"], as_written(entry, facts))


def judge(subject: str, body: list[Sentence], weights: Weights | None = None) -> Judgement:
    return Judgement(subject, body[: features.MAX_SENTENCES], weights or shipped())
