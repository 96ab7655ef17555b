"""How likely a lesson is to tell a reader of today's code something new. `scripts/training/unseen.py` fits the weights.

The network has only the message, and has already read that of every commit. A first linear model reads the lesson as
it was cut. A second adds what the commit has left in the code, which tells more, but takes a diff to find out.
"""

import json
import math
from functools import cache
from pathlib import Path

from brain.capture.commits.ruled_out import RuledOut
from brain.capture.commits.scoring import features, scorer
from brain.capture.commits.scoring.features import Features
from brain.capture.commits.scoring.scorer import Weights
from brain.capture.prose import message
from brain.capture.prose.lesson import Lesson

WEIGHTS = Path(__file__).with_name("unseen.json")
JUNK = -0.1  # the lowest of the values that the linear models learn
_YEAR = 365 * 24 * 3600


@cache
def shipped() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


def of_words(lesson: Lesson) -> Features:
    """The lesson is judged, not its message: a few sentences cut from a good message may read badly."""
    judged = scorer.judge(lesson.title, message.prose(lesson.body))
    return features.of_entry(*judged.reads, lesson.facts) | {
        "#confidence": 2 * lesson.confidence,
        "#worth as written": judged.odds / 2,
        "#grade as written": 2 * scorer.grade(judged, lesson.facts),
        "#characters": len(lesson.body) / 250,
        "#is a decision": float(lesson.kind == "decision"),
        "#is ruled out": float(isinstance(lesson, RuledOut)),
        "#strength": 2 * lesson.strength if isinstance(lesson, RuledOut) else 0.0,
    }


def promise(lesson: Lesson, weights: Weights | None = None) -> float:
    """From about 0 to 1, by its words alone."""
    as_cut = scorer.score((weights or shipped())["words"], of_words(lesson))
    return as_cut if lesson.unseen is None else (as_cut + first_promise(lesson)) / 2


def first_promise(lesson: Lesson) -> float:
    """Nearly as good as `promise`, and free for a lesson whose message the network has read."""
    return promise(lesson) if lesson.unseen is None else JUNK + (1 - JUNK) * lesson.unseen


def of_today(lesson: Lesson, promised: float, traces: Features, nearness: float, age: int) -> Features:
    """`nearness` is how near the code comes to stating the lesson, and `age` is in seconds."""
    left, years = traces["share left"], math.log1p(max(0, age) / _YEAR) / 2
    ruled_out = float(isinstance(lesson, RuledOut))
    return traces | {
        "promise": 3 * promised,
        "decision": float(lesson.kind == "decision"),
        "nearness": nearness,
        "nearness squared": nearness**2,
        "years": years,
        # Good words count only while their code lasts, and so do the commit's own comments.
        "promise, left": 3 * promised * left,
        "source: shared, left": traces["source: shared"] * left,
        "words absent, left": traces["words absent"] * left,
        "ruled out": ruled_out,
        "ruled out, left": ruled_out * left,
        "ruled out, years": ruled_out * years,
    }


@cache
def best_nearness() -> float:
    """The nearness that adds most to a lesson's chance: at an end of its range, or where its curve turns."""
    weights = shipped()["today"]
    slope, bend = weights["nearness"], weights["nearness squared"]
    turn = min(1.0, max(0.0, -slope / (2 * bend))) if bend else 0.0
    return max((0.0, turn, 1.0), key=lambda nearness: slope * nearness + bend * nearness**2)


def chance(today: Features, weights: Weights | None = None) -> float:
    """From about 0 for a lesson that is spent or plain to see, to 1 for one that only the history tells."""
    return scorer.score((weights or shipped())["today"], today)
