"""Train the ranking of `brain learn`, and check it on repositories that it has not seen.

    pip install -e ".[train]"
    python scripts/training/unseen.py CLONES

CLONES is a folder with a clone of each repository in `unseen.tsv`, as OWNER/NAME, checked out at the commit that the
file names. Run `train.py` and `network.py` first: lessons are cut with their models.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from corpus import by_repository
from sklearn.linear_model import Ridge
from train import FOLDS, Table

from brain.capture.commits import scan, unseen
from brain.capture.commits.standing import Examiner, Standing
from brain.capture.second_process import SecondProcess
from brain.git import commits
from brain.git.repo import Repo
from brain.store.places import Places
from brain.store.read_commits import ReadCommits

GRADES = Path(__file__).with_name("unseen.tsv")
VALUE = np.array([unseen.JUNK, 0.05, 0.55, 1.0])  # of each grade: junk, seen, partly unseen, unseen
KEPT = 3000  # the largest weights of the model of words
BEST = 0.07  # the share of each repository's lessons that the check reports on


class Example(NamedTuple):
    repo: str
    standing: Standing
    grade: int


def examples_of(clone: Path, name: str, rows: list[list[str]]) -> list[Example]:
    """A grade is of a commit's first lesson, or of the first that it rules out. One with none is left out."""
    (_, checked_out), *labels = rows
    repo = Repo.find(clone)
    if repo.head() != checked_out:
        raise SystemExit(f"Check out {checked_out} in {clone}: the grades are of the code as it was there.")
    graded = commits.read(repo, [label[0] for label in labels], files=False)
    grades = {(one.hash, "ruled out" in label): int(label[1]) for one, label in zip(graded, labels, strict=True)}
    hashes = [hash_ for hash_, _ in grades]
    places = Places(repo)
    with ReadCommits(places) as store, SecondProcess() as second:
        scan.scan(repo, hashes, store, lambda *_: None, second)
        reverts = [row for row in store.worthwhile() if row.undoes]
    examiner = Examiner(places, commits.history(repo, None, []), reverts)
    found = examiner.examined([(one, []) for one in commits.read(repo, list(dict.fromkeys(hashes)))], skip_stated=False)
    first: dict[tuple[str, bool], Standing] = {}
    for one in examiner.measured([one for one in found if isinstance(one, Standing)]):
        first.setdefault((one.candidate.commits[0], one.candidate.entry.state == "rejected"), one)
    return [Example(name, first[key], grade) for key, grade in grades.items() if key in first]


def fitted(table: Table, values: Any, use: Any, penalty: float) -> Any:
    return Ridge(alpha=penalty).fit(table.matrix[use], values[use])


def left_out(table: Table, values: Any, fold: Any, penalty: float) -> Any:
    """Each example's score from a model that was fitted without its repository."""
    scores = np.zeros(len(values))
    for number in range(FOLDS):
        scores[fold == number] = fitted(table, values, fold != number, penalty).predict(table.matrix[fold == number])
    return scores


def report(name: str, scores: Any, grades: Any, repos: Any) -> None:
    best = []
    for repo in set(repos):
        own = grades[repos == repo][np.argsort(-scores[repos == repo])]
        best += list(own[: max(1, round(len(own) * BEST))])
    print(f"{name:20} shares of grades 0 to 3:", np.round(np.bincount(best, minlength=4) / len(best), 2))


def train(examples: list[Example]) -> None:
    repos = np.array([one.repo for one in examples])
    grades = np.array([one.grade for one in examples])
    values, everything = VALUE[grades], np.ones(len(examples), dtype=bool)
    fold = np.unique(repos, return_inverse=True)[1] % FOLDS
    words = Table.of([unseen.of_words(one.standing.lesson) for one in examples], list(repos))
    promises = left_out(words, values, fold, penalty=20)
    rows = [one.standing.features(promise) for one, promise in zip(examples, promises, strict=True)]
    today = Table.of(rows, list(repos))
    print(f"{len(examples)} lessons; shares of grades 0 to 3:", np.round(np.bincount(grades) / len(grades), 2))
    report("best by words", promises, grades, repos)
    report("best by code too", left_out(today, values, fold, penalty=3), grades, repos)
    by_words, by_today = fitted(words, values, everything, 20), fitted(today, values, everything, 3)
    weights = {
        "words": words.weights(by_words.coef_, KEPT, by_words.intercept_),
        "today": today.weights(by_today.coef_, KEPT, by_today.intercept_),
    }
    unseen.WEIGHTS.write_text(json.dumps(weights, indent=0, separators=(",", ":")) + "\n", encoding="utf-8")


def read(clones: Path) -> list[Example]:
    rows = by_repository(GRADES)
    with ProcessPoolExecutor() as pool:
        found = pool.map(examples_of, [clones / name for name in rows], rows, rows.values())
        return [example for examples in found for example in examples]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    train(read(parser.parse_args().clones))
