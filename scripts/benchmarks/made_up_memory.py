"""A memory of any size that needs no repository. Its entries have paths, but no symbols."""

import itertools
import json
import random
import subprocess
import time
from pathlib import Path

from timed_clone import TimedClone

from brain.recall.vocabulary import COMMON

SIZES = (1_000, 10_000)


class Memory(TimedClone):
    """Its words are as common as they are in real commit messages."""

    def __init__(self, root: Path, size: int) -> None:
        super().__init__(root)
        self.chance = random.Random(size)
        rows = [line.split() for line in COMMON.read_text(encoding="utf-8").splitlines()[1:]]
        self.words, self.weights = (
            [row[0] for row in rows],
            list(itertools.accumulate(0.905 ** int(row[1]) for row in rows)),
        )
        self.files = [f"src/{self.say(1)}/{self.say(1)}_{n}.py" for n in range(size // 4)]
        (root / ".brain/gotchas").mkdir(parents=True)
        for file in self.files:
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_text("x = 1\n")
        for n in range(size):
            header = f"title: {json.dumps(self.say(8))}\npaths: {json.dumps(self.chance.sample(self.files, 2))}\n"
            (root / f".brain/gotchas/e{n}.md").write_text(f"---\n{header}---\n{self.say(60)}\n")
        commit = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "Add"]
        for args in (["init", "-q", "-b", "main"], ["add", "."], commit):
            subprocess.run(["git", "-c", "gc.auto=0", *args], cwd=root, env=self.env, check=True)
        time.sleep(2.1)  # a younger file is compared by its bytes

    def say(self, count: int) -> str:
        return " ".join(self.chance.choices(self.words, cum_weights=self.weights, k=count))
