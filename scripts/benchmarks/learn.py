"""Time and memory of a first `brain learn`, on real repositories or on made-up histories. It needs Linux.

    python scripts/benchmarks/learn.py [--latest 1500] [CLONE]...

A made-up history has the shape of a TypeScript monorepo's: squashed messages of about 2 KB, and commits that change
several files of 5,000 lines. Each clone that is named is measured in a copy, with its replace refs.
"""

import argparse
import os
import random
import re
import select
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SIZES = (300, 3_000)
LOOK_EVERY = 0.25  # seconds; measuring the memory of a process holds it up
PACKAGES, FUNCTIONS = 20, 1_000  # a function has 5 lines
NOUNS = """cache socket parser worker index lock buffer session token queue header thread config archive stream schema
provider gateway payload cursor bundle adapter signal chunk upload registry mailbox ledger""".split()
SENTENCES = (
    "The {0} silently drops writes when the {1} is closed first, so a retry would hang forever.",
    "This cannot be detected from `{0}For{2}()`, because Windows reports success — even for a full {1}.",
    "We considered a second {0}, but it would double the memory of every {1} and still race with the {2}.",
    "Move the {0} helpers next to the {1}, and update their callers and tests.",
    "Pass `{0}Options` through to the {1} (see https://example.org/acme/monorepo/issues/1234).",
    "Add an option that turns the {0} off for a {1} without a {2}.",
    "Keep the {0} in one place instead of copying it, so that the {1} cannot drift again.",
)


def message(chance: random.Random, number: int) -> str:
    def sentence() -> str:
        return chance.choice(SENTENCES).format(*chance.sample(NOUNS, 3))

    def paragraph() -> str:
        return " ".join(sentence() for _ in range(chance.randint(2, 4)))

    parts = [
        f"fix({chance.choice(NOUNS)}): rework the {chance.choice(NOUNS)} (#{number})",
        f"## Background\n\n{paragraph()}\n\n{paragraph()}",
        "## Summary\n\n" + "\n".join(f"- {sentence()}" for _ in range(5)),
        "```ts\nconst result = await generate({ model: provider('large'), maxRetries: 3 });\n```",
        "## Checklist\n\n- [x] Tests have been added\n- [ ] Documentation has been updated",
        *(f"* {chance.choice(NOUNS)}: address the review\n\n{paragraph()}" for _ in range(chance.randrange(4))),
        "Co-authored-by: Test <test@example.org>",
    ]
    return "\n\n".join(parts) + "\n"


def function(chance: random.Random, name: int, version: int) -> str:
    first, second = chance.sample(NOUNS, 2)
    return (
        f"// Takes the {first} from the {second}.\nexport function step{name}({first}: Options): Result {{\n"
        f"  const {second} = resolve({first}, {version});\n  return convert({second}, 'step {name} {version}');\n}}\n"
    )


def make(repo: Path, commits: int) -> None:
    chance = random.Random(commits)
    files = [[function(chance, name, 0) for name in range(FUNCTIONS)] for _ in range(PACKAGES)]
    git(repo.parent, "init", "-q", "-b", "main", repo.name)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=repo, stdin=subprocess.PIPE, text=True) as importer:
        assert importer.stdin
        for number in range(commits):
            text = message(chance, number)
            importer.stdin.write(f"commit refs/heads/main\ncommitter Test <test@example.org> {10**9 + number} +0000\n")
            importer.stdin.write(f"data {len(text.encode())}\n{text}\n")
            for package in chance.sample(range(PACKAGES), 2) if number else range(PACKAGES):
                for name in chance.sample(range(FUNCTIONS), 2):
                    files[package][name] = function(chance, name, number)
                code = "".join(files[package])
                importer.stdin.write(f"M 644 inline packages/p{package}/src/steps.ts\ndata {len(code)}\n{code}\n")
    git(repo, "reset", "-q", "--hard")


def copy(source: str, repo: Path, latest: int | None) -> None:
    git(Path.cwd(), "clone", "-q", "--shared", "--no-checkout", source, str(repo))
    git(repo, "fetch", "-q", "origin", "refs/replace/*:refs/replace/*")
    git(repo, "reset", "-q", "--hard")
    if latest:  # this is how git marks the edge of a shallow clone
        kept = git(repo, "rev-list", "--parents", f"--max-count={latest}", "HEAD")
        parents = {commit: others for commit, *others in map(str.split, kept.splitlines())}
        edge = [commit for commit, others in parents.items() if not set(others) <= parents.keys()]
        (repo / ".git" / "shallow").write_text("".join(f"{commit}\n" for commit in edge))


def git(folder: Path, *args: str) -> str:
    return subprocess.check_output(["git", *args], cwd=folder, text=True).strip()


def resident(pid: int, seen: set[int], parents_command: bytes = b"") -> Iterator[int]:
    """The resident bytes of a process and of each of its descendants. A page that several have is split among them."""
    with suppress(OSError):
        command = Path(f"/proc/{pid}/cmdline").read_bytes()
        # Until it has started its own program, a child has its parent's memory. One that lasts is learn's fork.
        if command != parents_command or pid in seen:
            yield 1024 * sum(map(int, re.findall(r"\nPss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())))
        seen.add(pid)
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from resident(int(child), seen, command)


def bare_start() -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", "pass"], check=True)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(31))


class Run(NamedTuple):
    seconds: float
    bare: float  # seconds of a bare start, just before and after
    cpu: float
    memory: int


def first_learn(repo: Path, *, watched: bool = False) -> Run:
    """Its memory is known only if it is `watched`, which slows it down."""
    env = {"HOME": str(repo.parent), "PATH": os.environ["PATH"]}
    brain = [sys.executable, "-P", "-m", "brain"]
    shutil.rmtree(repo / ".git" / "brain", ignore_errors=True)
    subprocess.run([*brain, "init"], cwd=repo, env=env, check=True, capture_output=True)
    seen: set[int] = set()
    before, peak, start = bare_start(), 0, time.perf_counter()
    process = subprocess.Popen([*brain, "learn"], cwd=repo, env=env, stdout=subprocess.DEVNULL)
    with open(os.pidfd_open(process.pid)) as ended:
        while not select.select([ended], [], [], LOOK_EVERY if watched else None)[0]:
            peak = max(peak, sum(resident(process.pid, seen)))
    took = time.perf_counter() - start
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("learn failed")
    return Run(took, (before + bare_start()) / 2, usage.ru_utime + usage.ru_stime, peak)


def measure(repo: Path, name: str, times: int) -> None:
    runs = [first_learn(repo) for _ in range(times)]
    took, bare, cpu, _ = map(statistics.median, zip(*runs, strict=True))
    memory = first_learn(repo, watched=True).memory
    each = sorted(round(run.seconds / run.bare) for run in runs)
    print(
        f"{name}: {git(repo, 'rev-list', '--count', 'HEAD')} commits, {took:.1f} s, {took / bare:.0f} bare starts"
        f" of {bare * 1000:.0f} ms {each}, {cpu:.1f} s of CPU, {memory / 2**20:.0f} MB in all"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*")
    parser.add_argument("--latest", type=int, help="keep only this many commits, as a shallow clone does")
    parser.add_argument("--runs", type=int, default=1, help="report the median times of so many")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as base:
        for number, source in enumerate(options.clones):
            copy(source, Path(base, str(number)), options.latest)
            measure(Path(base, str(number)), source, options.runs)
        for size in () if options.clones else [options.latest] if options.latest else SIZES:
            make(Path(base, str(size)), size)
            measure(Path(base, str(size)), "made up", options.runs)


if __name__ == "__main__":
    main()
