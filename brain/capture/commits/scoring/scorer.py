"""Judging a message with the trained weights: those of the linear models, and of the networks."""

import json
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from pathlib import Path

from brain.capture.commits.scoring import features, opinions, passages
from brain.capture.commits.scoring.features import Features, Read
from brain.capture.commits.scoring.passages import Opinion, Passage
from brain.capture.prose.message import Sentence
from brain.model.entry import Kind

WEIGHTS = Path(__file__).with_name("weights.json")
KINDS: tuple[Kind, ...] = ("gotcha", "decision", "convention")
NETWORK_SHARE = 0.7  # of a judgement's log-odds; the rest are the linear model's
# Of the log-odds of a message's worth, the two networks give this share. Of theirs, the judge gives the second.
_FROM_NETWORKS, _FROM_JUDGE = 0.85, 0.6
_SECOND_OPINION = -0.9  # the judge's log-odds below which the other network is not asked, as it would seldom matter
HOPELESS = -1.5  # the linear log-odds below which no network is asked. They are slower, and would seldom disagree.
# A long message holds a lesson as often as a short one of the same score, but the cut misses it more often. So it
# loses this much in log-odds for each factor of e by which it is longer than usual, and gains it for being shorter.
_FOR_LENGTH = 0.2
_SHORT, _USUAL, _LONG = 40, 75, 300  # tokens; the outer two bound that
_SURE = 7.0  # log-odds are kept within this

Weights = dict[str, dict[str, float]]  # for `worth`, `point`, `remedy`, `written` and each kind: each feature's weight


@cache
def shipped() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


def score(weights: dict[str, float], found: Features) -> float:
    return weights.get("#bias", 0.0) + sum(map(operator.mul, map(weights.get, found, repeat(0.0)), found.values()))


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(-max(-_SURE, min(_SURE, odds))))


def blended(linear: Sequence[float], network: Sequence[float], share: float = NETWORK_SHARE) -> list[float]:
    """They err in different ways, so together they are right more often than either."""
    return [one + share * (other - one) for one, other in zip(linear, network, strict=True)]


@dataclass
class Judgement:
    """What the models say of one message. Answers are computed on demand, as most messages need only `worth`."""

    subject: str
    body: list[Sentence]
    weights: Weights
    gloss: bool = True  # whether other languages are read with their glosses
    is_whole: bool = False  # whether it is a whole message, which the network can read and whose length counts

    @cached_property
    def reads(self) -> tuple[Read, list[Read]]:
        subject, *body = (Read.of(one, gloss=self.gloss) for one in (Sentence(self.subject, 0, False, ""), *self.body))
        return subject, body

    @cached_property
    def _message(self) -> Features:
        return features.of_message(*self.reads)

    @cached_property
    def linear_odds(self) -> float:
        return score(self.weights["worth"], self._message)

    @cached_property
    def _passage(self) -> Passage | None:
        """What the networks read, where they are asked."""
        is_asked = self.is_whole and self.body and self.linear_odds >= HOPELESS
        return passages.of_message(*self.reads) if is_asked else None

    @cached_property
    def opinion(self) -> Opinion | None:
        """The network's, where it is asked and can read the message."""
        return opinions.of(self._passage) if self._passage else None

    @cached_property
    def odds(self) -> float:
        """The log-odds of its worth, within bounds."""
        odds = self.linear_odds
        if self._passage and (networks := opinions.worth_of(self._passage)) is not None:
            if networks >= _SECOND_OPINION and self.opinion:
                [networks] = blended([self.opinion.worth], [networks], _FROM_JUDGE)
            [odds] = blended([odds], [networks], _FROM_NETWORKS)
        if self.is_whole and self.body:
            length = sum(read.length for read in self.reads[1])
            odds -= _FOR_LENGTH * math.log(max(_SHORT, min(_LONG, length)) / _USUAL)
        return max(-_SURE, min(_SURE, odds))

    @property
    def worth(self) -> float:
        """Roughly the chance that it holds lasting knowledge, rather than none."""
        return chance(self.odds)

    @property
    def unseen(self) -> float | None:
        """The chance that its lesson cannot be read off the code. Only the network tells that from a message."""
        return chance(self.opinion.unseen) if self.opinion else None

    @cached_property
    def kind(self) -> Kind:
        odds = [score(self.weights[kind], self._message) for kind in KINDS]
        return likeliest_kind(blended(odds, self.opinion.kinds) if self.opinion else odds)

    @cached_property
    def points(self) -> list[float]:
        """The chance that the subject, and then each sentence, is the one that holds the point.

        Here the linear model adds nothing to the network, and takes longer.
        """
        return _shares(self.opinion.points if self.opinion else self._each_sentence("point"))

    @cached_property
    def remedies(self) -> list[float]:
        """Like `points`, for the one that says what to do about a trap."""
        return _shares(self.opinion.remedies if self.opinion else self._each_sentence("remedy"))

    @cached_property
    def _sentences(self) -> list[Features]:
        return features.of_sentences(*self.reads)

    def _each_sentence(self, model: str) -> list[float]:
        return [score(self.weights[model], found) for found in self._sentences]


def _shares(log_odds: list[float]) -> list[float]:
    odds = list(map(math.exp, log_odds))
    total = sum(odds)
    return [one / total for one in odds]


def likeliest_kind(odds: list[float]) -> Kind:
    return KINDS[odds.index(max(odds))]


def as_written(entry: Judgement, facts: Features) -> Features:
    """The features from which `grade` judges an entry."""
    return features.of_entry(*entry.reads, facts | {"worth as written": entry.odds / 3})


def grade(entry: Judgement, facts: Features) -> float:
    """From about 0 to 2: how likely a maintainer is to approve an entry as it is written."""
    return score(entry.weights["written"], as_written(entry, facts))


def judge(subject: str, body: list[Sentence], weights: Weights | None = None, *, is_whole: bool = False) -> Judgement:
    return Judgement(subject, body[: features.MAX_SENTENCES], weights or shipped(), is_whole=is_whole)
