"""Check capture on the repositories that the network was not trained on, with linear models fitted without them.

    pip install -e ".[train]"
    python scripts/training/held_out.py CLONES REVIEWS [--also FILE.jsonl]

The arguments are as for `network.py`. Each figure is given with the network, and without it.
"""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import reviews
import train
from corpus import AGENTS, BORDERLINE, PICKED, Example, flat, graded

from brain.capture.commits import lessons
from brain.capture.commits.scoring import opinions, passages, scorer
from brain.capture.commits.scoring.passages import Passage
from brain.capture.commits.scoring.scorer import Weights
from brain.capture.prose import boilerplate, statements
from brain.capture.prose.lesson import Lesson
from brain.capture.pull_requests import outcome, remarks, rulings, scorer as thread_scorer

Flags = dict[str, bool]  # for one example: whether each figure that it counts towards holds


def is_held_out(repo: str) -> bool:
    """About a fifth of the repositories are."""
    return zlib.crc32(repo.lower().encode()) % 5 == 0


class Judged(NamedTuple):
    passage: Passage
    linear_odds: float
    is_lesson: bool


@dataclass
class HeldOut:
    messages: list[Example]
    threads: list[reviews.Example]
    message_weights: Weights
    thread_weights: Weights

    @classmethod
    def of(cls, messages: list[Example], threads: list[reviews.Example]) -> "HeldOut":
        """Messages that were picked by their scores would not be a fair check, and are left out."""
        of_messages, of_threads = train.Trainer(messages), reviews.Trainer(threads)
        thread_weights = of_threads.fit(np.array([not is_held_out(one.repo) for one in of_threads.examples]))
        return cls(
            [one for one in messages if is_held_out(one.repo) and one.file not in (PICKED, BORDERLINE)],
            [one for one in of_threads.examples if is_held_out(one.repo) and one.score is not None],
            of_messages.fit(np.array([not is_held_out(one.repo) for one in messages]), of_messages.threshold()),
            thread_weights | {"worth": thread_scorer.shipped()["worth"]},
        )

    def judged_messages(self) -> list[Judged]:
        """Those that the network would be asked about."""
        found = []
        for example in self.messages:
            subject, body = boilerplate.split(example.message)
            judged = scorer.judge(subject, statements.of(body), self.message_weights)
            if judged.body and judged.linear_odds >= scorer.HOPELESS:
                found.append(Judged(passages.of_message(*judged.reads), judged.linear_odds, example.grade == 2))
        return [one for one in found if passages.is_english(one.passage)]

    def judged_threads(self) -> list[Judged]:
        found = []
        for example in self.threads:
            thread = example.thread
            said = remarks.read(thread.comments)
            judged = thread_scorer.Judgement(
                said, outcome.standing(said), thread.path, self.thread_weights, thread.hunk
            )
            found.append(Judged(judged.passage, judged.linear_odds, example.is_lesson))
        return [one for one in found if passages.is_english(one.passage)]

    def report(self) -> None:
        groups: dict[str, list[Flags]] = defaultdict(list)
        with patch.object(scorer, "shipped", return_value=self.message_weights):
            for one in self.messages:
                found = lessons.read(one.message).lessons
                groups[_group_of(one)].append(_flags(one.grade == 2, one.kind, one.key, found, 500))
        for example in self.threads:
            ruling = rulings.of_thread(example.thread, self.thread_weights)
            found = [ruling.lesson] if ruling and ruling.worth >= rulings.WORTH else []
            groups["review threads"].append(_flags(example.is_lesson, example.kind, example.key, found, 1000))
        for name, flags in sorted(groups.items()):
            print(f"  {name:28}{len(flags):5}", *_shares(flags), sep="  ", flush=True)


def _group_of(example: Example) -> str:
    if example.file != AGENTS:
        return "by people"
    foreign = sum(letter.isalpha() and not letter.isascii() for letter in example.message) > 10
    return "by agents, other languages" if foreign else "by agents, English"


def _flags(is_lesson: bool, kind: str, key: str, found: list[Lesson], longest: int) -> Flags:
    flags = {"worth": is_lesson} if found else {}
    if is_lesson:
        flags["recall"] = bool(found)
    if is_lesson and found and key:
        text = flat(" ".join(f"{lesson.title} {lesson.body}" for lesson in found))
        flags |= {"point_kept": flat(key) in text and len(text) <= longest, "kind": found[0].kind == kind}
    return flags


def _shares(flags: list[Flags]) -> Iterable[str]:
    for figure in ("worth", "recall", "point_kept", "kind"):
        yield f"{figure} {np.mean([one[figure] for one in flags if figure in one]):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--also", type=Path)
    options = parser.parse_args()
    held_out = HeldOut.of(graded(options.clones, options.also), list(reviews.examples(options.reviews)))
    without = patch.object(opinions, "is_english", return_value=False)
    for name, setting in (("with the network", nullcontext()), ("without it", without)):
        print(name)
        with setting:
            held_out.report()


if __name__ == "__main__":
    main()
