"""The graded commits that the scorer learns from.

The label files hold no text of any message: only hashes, grades, and where in the flattened message its key words are.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from brain.git import commits
from brain.git.repo import Repo

DRAWN = Path(__file__).with_name("drawn.tsv")  # at random, within bands of length
PICKED = Path(__file__).with_name("picked.tsv")  # as likely lessons, for more kinds and keys to learn from
AGENTS = Path(__file__).with_name("agents.tsv")  # at random, where agents write or pull requests are squashed
BORDERLINE = Path(__file__).with_name("borderline.tsv")  # picked as those that an earlier fit was least sure of
WRITTEN = Path(__file__).with_name("written.tsv")  # graded by the entries that they gave, not by their messages


@dataclass(frozen=True)
class Example:
    repo: str
    message: str
    grade: int
    kind: str = ""
    key: str = ""  # the words that carry the point
    remedy: str = ""  # the words that say what to do about a trap
    file: Path | None = None  # that has its label


def flat(text: str) -> str:
    """Text with case, white space and inline Markdown marks evened out."""
    return " ".join(text.translate({ord(mark): None for mark in "`*_"}).casefold().split())


def by_repository(file: Path) -> dict[str, list[list[str]]]:
    """The rows of a label file, under each `[OWNER/NAME]`."""
    rows = defaultdict(list)
    repo = ""
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            repo = line.strip("[]")
        elif line and not line.startswith("#"):
            rows[repo].append(line.split("\t"))
    return rows


def labelled(clones: Path, file: Path) -> Iterator[Example]:
    for repo, labels in by_repository(file).items():
        found = commits.read(Repo.find(clones / repo), [label[0] for label in labels], files=False)
        for (_, grade, *point), commit in zip(labels, found, strict=True):
            kind, *offsets = point or [""]
            spans = zip(offsets[::2], offsets[1::2], strict=True)
            key, remedy, *_ = [*(flat(commit.message)[int(start) : int(end)] for start, end in spans), "", ""]
            yield Example(repo, commit.message, int(grade), kind, key, remedy, file)


def rows_of(file: Path) -> Iterator[Example]:
    for line in filter(None, file.read_text(encoding="utf-8").split("\n")):
        row = json.loads(line)
        yield Example(row["repo"], row["message"], row["grade"], row.get("kind") or "", row.get("key") or "")


def graded(clones: Path, also: Path | None) -> list[Example]:
    """Every message that has a grade."""
    ours = [example for file in (DRAWN, PICKED, AGENTS, BORDERLINE) for example in labelled(clones, file)]
    return [*ours, *(rows_of(also) if also else [])]
