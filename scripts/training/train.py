"""Train the linear models of the commit scorer.

    pip install -e ".[train]"
    python scripts/training/train.py CLONES [--also FILE.jsonl]

CLONES is a folder with a clone of each repository in the .tsv files, as OWNER/NAME. Each row of a further JSONL file
has `repo`, `message`, `grade` and, for grade 2, `kind` and `key`.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from corpus import BORDERLINE, PICKED, WRITTEN, Example, flat, graded, labelled
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression, Ridge

from brain.capture.commits import lessons
from brain.capture.commits.scoring import features, scorer
from brain.capture.commits.scoring.features import Features
from brain.capture.prose import boilerplate, message, statements

MIN_EXAMPLES, MIN_REPOSITORIES = 6, 3  # a rarer feature would be one project's own word
KEPT = {
    "worth": 12000,
    "point": 12000,
    "remedy": 2000,
    "kind": 2500,
    "written": 3000,
}  # the largest weights of each model
VALUE = np.array([0.0, 0.35, 1.0])  # of each grade
RECALL = 0.8  # of grade 2 in unseen repositories, at the score that becomes a worth of 0.5
STEEPNESS = 6.0  # from a predicted grade (0 to 1) to log-odds
TO_DECISION = 0.4  # added to its log-odds, as the labelled lessons hold more gotchas than the usual 60%
FOLDS = 5


@dataclass
class Table:
    """Features as a matrix."""

    names: list[str]
    matrix: Any

    @classmethod
    def of(cls, rows: Sequence[Features], repos: Sequence[str]) -> "Table":
        counts = Counter(name for row in rows for name in row)
        where = defaultdict(set)
        for row, repo in zip(rows, repos, strict=True):
            for name in row:
                if counts[name] >= MIN_EXAMPLES:
                    where[name].add(repo)
        names = sorted(name for name in where if len(where[name]) >= MIN_REPOSITORIES)
        column = {name: number for number, name in enumerate(names)}
        cells = [
            (n, column[name], value) for n, row in enumerate(rows) for name, value in row.items() if name in column
        ]
        at_row, at_column, values = zip(*cells, strict=True)
        return cls(names, csr_matrix((values, (at_row, at_column)), shape=(len(rows), len(names))))

    def weights(self, vector: Any, kept: int, bias: float = 0.0) -> dict[str, float]:
        largest = sorted(np.argsort(-np.abs(vector), kind="stable")[:kept])
        return {"#bias": round(float(bias), 3)} | {self.names[n]: round(float(vector[n]), 3) for n in largest}


class Chooser:
    """Learns which of a message's sentences holds some labelled words."""

    def __init__(self, judged: list[scorer.Judgement], words: list[str], repos: Any) -> None:
        rows: list[Features] = []
        owners: list[int] = []
        holds: list[bool] = []
        for number, (one, wanted) in enumerate(zip(judged, map(flat, words), strict=True)):
            found = [bool(wanted) and wanted in flat(text) for text in (one.subject, *(s.text for s in one.body))]
            if any(found):
                rows += features.of_sentences(*one.reads)
                owners += [number] * len(found)
                holds += found
        self.owners, self.holds = np.array(owners), np.array(holds)
        self.table = Table.of(rows, list(repos[self.owners]))

    def fit(self, messages: Any, kept: int, penalty: float = 3.0) -> dict[str, float]:
        """A softmax over each message's sentences."""
        use = messages[self.owners]
        matrix, holds = self.table.matrix[use], self.holds[use]
        _, group = np.unique(self.owners[use], return_inverse=True)
        wanted = holds / np.bincount(group, holds)[group]

        def loss(vector: Any) -> tuple[float, Any]:
            odds = np.exp(matrix @ vector)
            chances = odds / np.bincount(group, odds)[group]
            error = -wanted @ np.log(chances) + penalty * vector @ vector / 2
            return error, matrix.T @ (chances - wanted) + penalty * vector

        return self.table.weights(minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x, kept)


class Trainer:
    def __init__(self, examples: list[Example]) -> None:
        self.examples = examples
        self.repos = np.array([example.repo for example in examples])
        self.fold = np.unique(self.repos, return_inverse=True)[1] % FOLDS
        self.grades = np.array([example.grade for example in examples])
        self.fair = np.array([example.file not in (PICKED, BORDERLINE) for example in examples])  # fit for a check
        self.kinds = np.array([example.kind for example in examples])
        parts = (boilerplate.split(example.message) for example in examples)
        judged = [scorer.judge(subject, statements.of(body), {"": {}}) for subject, body in parts]
        self.messages = Table.of([features.of_message(*one.reads) for one in judged], list(self.repos))
        self.points = Chooser(judged, [example.key for example in examples], self.repos)
        self.remedies = Chooser(judged, [example.remedy for example in examples], self.repos)

    def fit(self, use: Any, threshold: float) -> scorer.Weights:
        worth = self._grader(use)
        weights = {
            "worth": self.messages.weights(
                worth.coef_ * STEEPNESS, KEPT["worth"], (worth.intercept_ - threshold) * STEEPNESS
            ),
            "point": self.points.fit(use, KEPT["point"]),
            "remedy": self.remedies.fit(use, KEPT["remedy"]),
        }
        return weights | self._kinds(use & np.isin(self.kinds, scorer.KINDS))

    def _kinds(self, use: Any) -> scorer.Weights:
        """A word is penalised less, the more one-sided its counts are."""
        matrix, traps = self.messages.matrix[use], self.kinds[use] == "gotcha"
        shares = [np.asarray((matrix[side] > 0).sum(0)).ravel() + 4 * side.mean() for side in (traps, ~traps)]
        scale = 0.5 + np.abs(np.log(shares[0] / shares[0].sum() * shares[1].sum() / shares[1]))
        scale[[name[0] == "#" for name in self.messages.names]] = 1.0
        model = LogisticRegression(max_iter=1000).fit(matrix.multiply(scale).tocsr(), self.kinds[use])
        by_kind = {}
        for kind, vector, bias in zip(model.classes_, model.coef_, model.intercept_, strict=True):
            if kind == "decision":
                bias += TO_DECISION
            by_kind[str(kind)] = self.messages.weights(vector * scale, KEPT["kind"], bias)
        return by_kind

    def _grader(self, use: Any) -> Any:
        """Predicting the grade itself lets the arguable commits teach as well."""
        return Ridge(alpha=3).fit(self.messages.matrix[use], VALUE[self.grades[use]])

    def threshold(self) -> float:
        scores = np.zeros(len(self.fold))
        for number in range(FOLDS):
            left_out = self.fold == number
            scores[left_out] = self._grader(~left_out).predict(self.messages.matrix[left_out])
        return float(np.quantile(scores[self.fair & (self.grades == 2)], 1 - RECALL))


def fit_written(examples: list[Example]) -> dict[str, float]:
    """Entries are cut with the other models, so their weights must have been saved first."""
    scorer.shipped.cache_clear()
    cut = [(example, found[0]) for example in examples if (found := lessons.read(example.message).lessons)]
    rows = [scorer.as_written(scorer.judge(one.title, message.prose(one.body)), one.facts) for _, one in cut]
    table = Table.of(rows, [example.repo for example, _ in cut])
    model = Ridge(alpha=12).fit(table.matrix, [example.grade for example, _ in cut])
    return table.weights(model.coef_, KEPT["written"], model.intercept_)


def save(weights: scorer.Weights) -> None:
    scorer.WEIGHTS.write_text(json.dumps(weights, indent=0, separators=(",", ":")) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--also", type=Path)
    options = parser.parse_args()
    trainer = Trainer(graded(options.clones, options.also))
    threshold = trainer.threshold()
    print(f"{len(trainer.examples)} commits; threshold {threshold:.3f}")
    weights = trainer.fit(np.ones(len(trainer.examples), dtype=bool), threshold)
    save(weights)
    save(weights | {"written": fit_written(list(labelled(options.clones, WRITTEN)))})


if __name__ == "__main__":
    main()
