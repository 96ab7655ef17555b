"""Train the linear models that score review threads.

    pip install -e ".[train]"
    python scripts/training/reviews.py CLONE

CLONE is a clone of baz-scm/awesome-reviewers, which has the threads that `reviews.tsv` grades.
"""

import argparse
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from corpus import flat
from sklearn.linear_model import LogisticRegression, Ridge
from train import FOLDS, Table

from brain.capture.commits.scoring.scorer import KINDS, Weights
from brain.capture.pull_requests import outcome, remarks, scorer
from brain.capture.pull_requests.discussion import Comment, Thread

GRADES = Path(__file__).with_name("reviews.tsv")
LESSON = 5.5  # the mean score from which a thread is worth keeping
SCORE_OF_GRADE = (1, 4, 7)
KEPT = {"whole": 9000, "point": 9000, "kind": 2000}  # the largest weights of each model
_BOT = re.compile(r"\[bot\]|^copilot|[-_]bot$", re.IGNORECASE)


@dataclass
class Example:
    repo: str
    thread: Thread
    score: int | None
    grade: int | None
    kind: str
    key: str

    @property
    def scores(self) -> list[int]:
        """Its one or two labels, on one scale."""
        given = [self.score, None if self.grade is None else SCORE_OF_GRADE[self.grade]]
        return [score for score in given if score is not None]

    @property
    def is_lesson(self) -> bool:
        return bool(np.mean(self.scores) >= LESSON)

    @property
    def target(self) -> float:
        """From 0 to 1. It rises faster near the top, since the order of the worthless ones does not matter."""
        return float(np.mean([(score / 8) ** 1.5 for score in self.scores]))


def text_of(thread: Thread) -> str:
    """What a key's offsets count in."""
    return flat(" ".join(comment.body for comment in thread.comments).replace("’", "'"))


def threads_in(clone: Path) -> dict[str, Thread]:
    """The collection does not say who is a member, so every person counts as one."""
    found = {}
    for file in sorted(clone.glob("_reviewers/*.json")):
        for one in json.loads(file.read_bytes()):
            said = [
                (comment["comment_author"] or "", comment["comment_body"]) for comment in one["discussion_comments"]
            ]
            comments = [Comment(author, "bot" if _BOT.search(author) else "member", body, "") for author, body in said]
            found[str(one["discussion_id"])] = Thread(comments, one["pr_file"], one["commented_code"] or "")
    return found


def examples(clone: Path) -> Iterator[Example]:
    threads, repo = threads_in(clone), ""
    for line in GRADES.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            repo = line.strip("[]")
        elif not line.startswith("#"):
            id_, score, grade, *lesson = line.split("\t")
            kind, start, end = lesson or ("", "0", "0")
            key = text_of(threads[id_])[int(start) : int(end)]
            numbers = [None if given == "-" else int(given) for given in (score, grade)]
            yield Example(repo, threads[id_], numbers[0], numbers[1], kind, key)


class Trainer:
    def __init__(self, given: list[Example]) -> None:
        self.examples, judged = [], []
        for example in given:
            said = remarks.read(example.thread.comments)
            if standing := outcome.standing(said):
                self.examples.append(example)
                judged.append(scorer.Judgement(said, standing, example.thread.path, {}, example.thread.hunk))
        repos = [example.repo for example in self.examples]
        names = sorted(set(repos))
        self.fold = np.array([names.index(repo) % FOLDS for repo in repos])
        self.targets = np.array([example.target for example in self.examples])
        self.has_key = np.array([bool(example.kind) for example in self.examples])
        self.kinds = np.array([example.kind for example in self.examples])
        self.threads = Table.of([one.of_thread for one in judged], repos)
        self.owners = np.array([number for number, one in enumerate(judged) for _ in one.said])
        self.sentences = Table.of([row for one in judged for row in one.of_sentences], [repos[n] for n in self.owners])
        self.holds = np.array(
            [
                bool(example.key) and example.key in flat(said.read.sentence.text)
                for example, one in zip(self.examples, judged, strict=True)
                for said in one.said
            ]
        )

    def fit(self, use: Any) -> Weights:
        """Every model but the last, which learns from these."""
        whole = Ridge(alpha=2.5).fit(self.threads.matrix[use], self.targets[use])
        # A lesson's other sentences often say the same as its key, so they are no examples of what is not one.
        rows = use[self.owners] & (self.holds | ~self.has_key[self.owners])
        # The clearer a thread's verdict, the more its sentences count.
        sureness = np.where(
            self.holds, self.targets[self.owners] * 1.5, np.maximum(0.1, 1.15 - self.targets[self.owners])
        )
        point = LogisticRegression(C=1.5, solver="liblinear")
        point.fit(self.sentences.matrix[rows], self.holds[rows], sample_weight=sureness[rows])
        weights = {
            "whole": self.threads.weights(whole.coef_ * 10, KEPT["whole"], whole.intercept_ * 10),
            "point": self.sentences.weights(point.coef_[0], KEPT["point"], point.intercept_[0]),
        }
        lessons = use & np.isin(self.kinds, KINDS)
        kinds = LogisticRegression(C=3, max_iter=1000).fit(self.threads.matrix[lessons], self.kinds[lessons])
        for kind, vector, bias in zip(kinds.classes_, kinds.coef_, kinds.intercept_, strict=True):
            weights[str(kind)] = self.threads.weights(vector, KEPT["kind"], bias)
        return weights

    def unseen(self) -> list[tuple[Example, Weights]]:
        """Each example that has a score, with weights that were fitted without its repository."""
        fitted = [self.fit(self.fold != number) for number in range(FOLDS)]
        return [
            (one, fitted[fold]) for one, fold in zip(self.examples, self.fold, strict=True) if one.score is not None
        ]


def fit_worth(unseen: list[tuple[Example, Weights]]) -> dict[str, float]:
    rows = []
    for example, weights in unseen:
        said = remarks.read(example.thread.comments)
        rows.append(
            scorer.Judgement(said, outcome.standing(said), example.thread.path, weights, example.thread.hunk).of_verdict
        )
    model = LogisticRegression(C=10, max_iter=1000)
    model.fit([list(row.values()) for row in rows], [example.is_lesson for example, _ in unseen])
    named = zip(["#bias", *rows[0]], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 3) for name, weight in named}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    trainer = Trainer(list(examples(parser.parse_args().clone)))
    worth = fit_worth(trainer.unseen())
    weights = trainer.fit(np.ones(len(trainer.examples), dtype=bool)) | {"worth": worth}
    scorer.WEIGHTS.write_text(json.dumps(weights, indent=0, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
