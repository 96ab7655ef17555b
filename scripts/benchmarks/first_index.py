"""Time and memory of the first reads in a clone, with anchored entries on a real repository.

    python scripts/benchmarks/first_index.py REPOSITORY [--entries N]... [--age COMMITS]

The entries are learnt `--age` commits ago, so that some of their code has changed since. Each figure is the median of
`--runs`, and each run starts without any index or cache. CPU time leaves out a worker that outlives the command.
"""

import argparse
import json
import os
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import real_memory
from timed_clone import BRAIN

from brain.model.entry import Entry
from brain.store.index_sync import is_whole


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float
    megabytes: float  # of the process itself
    with_children: float  # the most that it and its children held at one time


class Clone:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.env = {"HOME": str(root.parent), "PATH": os.environ["PATH"]}

    def run(self, *argv: str, stdin: str = "") -> Cost:
        with tempfile.TemporaryFile() as given:
            given.write(stdin.encode())
            given.seek(0)
            before, start, null = _children_cpu(), time.perf_counter(), subprocess.DEVNULL
            process = subprocess.Popen(argv, cwd=self.root, env=self.env, stdin=given, stdout=null, stderr=null)
            own = together = 0.0
            while argv[0] == BRAIN and process.poll() is None:
                own = max(own, _megabytes(process.pid, "VmHWM"))
                together = max(together, sum(_megabytes(pid, "VmRSS") for pid in _family(process.pid)))
                time.sleep(0.02)
            if process.wait():
                sys.exit(f"{argv} failed")
            return Cost(time.perf_counter() - start, _children_cpu() - before, own, together)

    def hook(self, event: str, **fields: object) -> Cost:
        given = {"hook_event_name": event, "session_id": os.urandom(4).hex(), "cwd": str(self.root)} | fields
        return self.run(BRAIN, "hook", "claude", stdin=json.dumps(given))

    def forget(self) -> None:
        shutil.rmtree(self.root / ".git/brain", ignore_errors=True)

    def wait_for_index(self) -> None:
        start = time.perf_counter()
        while time.perf_counter() - start < 600:
            with suppress(sqlite3.Error), closing(sqlite3.connect(self.root / ".git/brain/index.db")) as db:
                if is_whole(db):
                    return
            time.sleep(0.2)
        sys.exit("The index was never finished.")


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _family(pid: int) -> list[int]:
    with suppress(OSError):
        return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]
    return [pid]


def _megabytes(pid: int, field: str) -> float:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024
    return 0


def report(name: str, costs: list[Cost], bare: Cost) -> None:
    wall, cpu, own, together = (statistics.median(values) for values in zip(*costs, strict=True))
    print(
        f"  {name:30} {wall:5.1f} s = {wall / bare.wall:4.0f} bare starts;  CPU {cpu:5.1f} s = {cpu / bare.cpu:4.0f};"
        f"  {own:3.0f} MB, {together:3.0f} with its children",
        flush=True,
    )


def hooks(clone: Clone, entries: list[Entry]) -> dict[str, Callable[[], Cost]]:
    """The file is the one with the most entries."""
    [(path, _)] = Counter(entry.paths[0] for entry in entries).most_common(1)
    line = (clone.root / path).read_text(errors="replace").splitlines()[-1]
    read = {"tool_name": "Read", "tool_input": {"file_path": path}}
    edit = {"tool_name": "Edit", "tool_input": {"file_path": path, "old_string": line, "new_string": f"{line}\nx = 1"}}
    command = {"tool_name": "Bash", "tool_input": {"command": "git push --force"}}
    return {
        "start": lambda: clone.hook("SessionStart"),
        "prompt": lambda: clone.hook("UserPromptSubmit", prompt=entries[-1].title),
        "read": lambda: clone.hook("PreToolUse", **read),
        "edit": lambda: clone.hook("PreToolUse", **edit),
        "command": lambda: clone.hook("PreToolUse", **command),
    }


def measure(clone: Clone, entries: list[Entry], runs: int) -> None:
    bares = [clone.run(sys.executable, "-c", "pass") for _ in range(30)]
    bare = Cost(*(statistics.median(values) for values in zip(*bares, strict=True)))
    print(
        f"{len(entries):,} entries; a bare start takes {bare.wall * 1000:.0f} ms, and {bare.cpu * 1000:.0f} ms of CPU"
    )
    lists = []
    for _ in range(runs):
        clone.forget()
        lists.append(clone.run(BRAIN, "list"))
    report("first list", lists, bare)
    waits = []
    for name, hook in hooks(clone, entries).items():
        first, second = [], []
        for _ in range(runs):
            clone.forget()
            first.append(hook())
            start = time.perf_counter()
            second.append(hook())
            clone.wait_for_index()
            waits.append(time.perf_counter() - start)
        report(f"first hook: {name}", first, bare)
        report("  the next, beside the worker", second, bare)
    print(f"  the index is finished {statistics.median(waits):.1f} s after the first hook")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--entries", type=int, action="append")
    parser.add_argument("--age", type=int, default=0)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for size in options.entries or (1_000, 10_000):
        with tempfile.TemporaryDirectory() as base:
            made = real_memory.build(options.repository, Path(base, "repo"), size, options.age)
            time.sleep(2.1)  # a younger file is compared by its bytes
            measure(Clone(Path(base, "repo")), made, options.runs)
