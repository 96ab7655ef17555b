"""Time and memory of warm reads, with anchored entries on a real repository.

    python scripts/benchmarks/serving.py REPOSITORY [--entries N]...

With BRAIN_SEMANTIC_MODEL set to a model's folder, it also times the prompt hook with that model.
"""

import argparse
import asyncio
import itertools
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import mcp
import real_memory
from timed_clone import BRAIN, TimedClone

from brain.model.entry import Entry

RUNS = 15
_AGE = 100  # commits since the entries were learnt, so that some of their code has changed
_FEW = 30  # entries, and as many candidates, for `status` and `review --list`
_SETTLING = 2.1  # seconds; a younger file is compared by its bytes


def report(clone: TimedClone, name: str, action: Callable[[], tuple[float, float]]) -> None:
    """The first runs fill the caches of whatever code they serve entries on, and are not counted."""
    for _ in range(RUNS):
        action()
    pairs = [(clone.run(sys.executable, "-c", "pass")[0], action()[0]) for _ in range(RUNS)]
    bare, took = (statistics.median(times) for times in zip(*pairs, strict=True))
    clone.watching = True
    print(f"  {name:24} {took * 1000:5.0f} ms  {took / bare:5.1f} bare starts  {action()[1]:4.0f} MB", flush=True)
    clone.watching = False


async def mcp_search(clone: TimedClone, queries: Iterator[str]) -> float:
    server = mcp.StdioServerParameters(command=BRAIN, args=["mcp"], cwd=clone.root, env=clone.env)
    times = []
    async with mcp.Client(server) as client:
        for query in itertools.islice(queries, 105):
            start = time.perf_counter()
            await client.call_tool("brain_search", {"query": query})
            times.append(time.perf_counter() - start)
    return statistics.quantiles(times[5:], n=20)[-1]


def serving(clone: TimedClone, entries: list[Entry]) -> None:
    """Tasks are the titles of entries, and so the subjects of real commits."""
    some = entries[:: len(entries) // RUNS][:RUNS]
    tasks = itertools.cycle(entry.title for entry in some)
    queries = itertools.cycle(" ".join(entry.title.replace("-", " ").split()[:3]) for entry in some)
    files = itertools.cycle(str(clone.root / entry.paths[0]) for entry in some)
    report(clone, "conversation-start", lambda: clone.run(BRAIN, "conversation-start", f"--task={next(tasks)}"))
    report(clone, "search", lambda: clone.run(BRAIN, "search", next(queries)))
    report(clone, "hook: start", lambda: clone.hook("SessionStart"))
    report(clone, "hook: prompt", lambda: clone.hook("UserPromptSubmit", prompt=next(tasks)))
    report(clone, "hook: read", lambda: clone.hook("PreToolUse", tool_name="Read", tool_input={"path": next(files)}))
    print(f"  {'MCP search, p95':24} {asyncio.run(mcp_search(clone, queries)) * 1000:5.0f} ms")
    silence(clone)
    if model := os.environ.get("BRAIN_SEMANTIC_MODEL"):
        clone.run(BRAIN, "semantic", model)
        report(clone, "hook: with the model", lambda: clone.hook("UserPromptSubmit", prompt=next(tasks)))


def silence(clone: TimedClone) -> None:
    """Tool calls that no entry is about, in a conversation that is under way."""
    file = clone.root / "unknown_to_memory.py"
    file.write_bytes(Path(argparse.__file__).read_bytes())
    calls = {
        "Read": {"file_path": str(file)},
        "Edit": {"file_path": str(file), "old_string": "__version__ = '1.1'", "new_string": "__version__ = '1.2'"},
        "Bash": {"command": "wc -l *.py | sort -n"},
    }
    clone.hook("SessionStart", session_id="one")
    for tool, given in calls.items():
        call = partial(clone.hook, "PreToolUse", session_id="one", tool_name=tool, tool_input=given)
        report(clone, f"silent hook: {tool}", call)


def queue(clone: TimedClone) -> None:
    clone.run(BRAIN, "learn", "--limit", str(_FEW))
    time.sleep(_SETTLING)
    report(clone, "status", lambda: clone.run(BRAIN, "status"))
    report(clone, "review --list", lambda: clone.run(BRAIN, "review", "--list"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--entries", type=int, action="append", help=f"With {_FEW}, the queue is timed too.")
    given = parser.parse_args()
    for size in given.entries or (_FEW, 1_000, 10_000):
        with tempfile.TemporaryDirectory() as base:
            print(f"{size:,} entries")
            clone = TimedClone(Path(base, "repo"))
            entries = real_memory.build(given.repository, clone.root, size, _AGE)
            clone.run(BRAIN, "setup", "--agent", "claude")
            time.sleep(_SETTLING)
            clone.run(BRAIN, "reindex")
            if size == _FEW:
                queue(clone)
            serving(clone, entries)


if __name__ == "__main__":
    main()
