"""How soon `brain review` and `brain tui` open on a long queue, and answer a key, in starts of a bare interpreter.

    review_keys.py REPOSITORY FOLDER [--waiting 1000] [--entries 200] [--commits 3500]

The candidates and the entries come from the repository's latest commits. If those give too few, the queue is filled
with numbered copies. FOLDER gets a clone with them. Making it takes minutes, so a later run uses it again.
This reads CPU times from /proc, so it needs Linux.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import pexpect
from timed_clone import BRAIN

from brain import api
from brain.capture import pending, still_true
from brain.capture.drift import sweep
from brain.code.whereabouts import Whereabouts
from brain.model.candidate import id_for
from brain.review import outdated

CARDS = 30
_PAGE_DOWN = "\x1b[6~"
# What is typed at each card: each key with its name. The last one moves on.
LESSON_KEYS = (
    ("a", "approve"),
    ("u", "undo"),
    ("d", "dismiss"),
    ("u", "undo"),
    ("w", "always"),
    ("b", "back"),
    ("s", "skip"),
)
QUESTION_KEYS = (
    ("n", "retire"),
    ("u", "undo an answer"),
    ("y", "still true"),
    ("u", "undo an answer"),
    ("s", "skip"),
)

Times = dict[str, list[tuple[float, float]]]  # for each name, the wall and CPU seconds of each time


def build(repository: Path, root: Path, commits: int, entries: int) -> None:
    subprocess.run(["git", "clone", "-q", "--shared", repository, root], check=True)
    subprocess.run([BRAIN, "init"], cwd=root, check=True, capture_output=True)
    project = api.open_project(root)
    found = api.extract_commit(project, f"HEAD~{commits}..HEAD").candidates
    api.approve(project, sorted(candidate.id for candidate in found if candidate.is_new)[:entries])


def fill(root: Path, waiting: int) -> None:
    """Bring the queue up to a length, and do the work that the first few reviews of it would share between them."""
    with pending.transaction(api.open_project(root).places) as txn, txn.atomically():
        sweep.sweep(txn, questions_only=True)
        still_true.ask(txn)
        lessons = [one for one in txn.queue.standing("waiting") if one.is_new and one.traits.quotes_a_commit]
        for number, lesson in zip(range(txn.queue.count("waiting"), waiting), cycle(lessons)):
            quote = f"{lesson.quote} ({number})"
            entry = replace(lesson.entry, id=id_for(quote), title=f"{lesson.entry.title} ({number})")
            # Its commit is only evidence, which spares it a search of the history that the lesson itself has had.
            copy = replace(lesson, id=entry.id, quote=quote, entry=replace(entry, source={}), evidence=[entry.source])
            txn.queue.put(copy, "waiting")
        with Whereabouts(txn.places) as where:
            for candidate in txn.queue.standing("waiting"):
                txn.queue.put(outdated.judged(where, candidate), "waiting")


def whole_process(argv: list[str], root: Path) -> tuple[float, float]:
    start, before = time.perf_counter(), os.times()
    subprocess.run(argv, cwd=root, check=True, capture_output=True)
    after = os.times()
    return time.perf_counter() - start, sum(after[2:4]) - sum(before[2:4])


class Terminal:
    def __init__(self, root: Path, *args: str) -> None:
        self.times: Times = defaultdict(list)
        self._start = time.perf_counter(), 0.0
        env = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
        self.child = pexpect.spawn(BRAIN, list(args), cwd=root, env=env, dimensions=(40, 140), timeout=120)
        self.child.delaybeforesend = self.child.delayafterread = None

    def _cpu(self) -> float:
        """With the git calls that it has waited for. This counts in ticks of 10 ms, so only a mean is exact."""
        fields = Path(f"/proc/{self.child.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def press(self, key: str) -> None:
        self._start = time.perf_counter(), self._cpu()
        self.child.send(key)

    def wait(self, name: str, pattern: str) -> str:
        """Note the time since the last key once a pattern has been printed. Returns all that was."""
        self.child.expect(pattern)
        self.times[name].append((time.perf_counter() - self._start[0], self._cpu() - self._start[1]))
        return str((self.child.before + self.child.after).decode(errors="replace"))

    def rest(self) -> None:
        """Wait until nothing has been printed for a second."""
        while self.child.expect([r"(?s).+", pexpect.TIMEOUT], timeout=1) == 0:
            pass

    def close(self) -> str:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        self.child.send("q")
        self.child.expect(pexpect.EOF)
        return f"{int(status.partition('VmHWM:')[2].split()[0]) // 1024} MB"


def review(root: Path) -> tuple[Times, str]:
    terminal = Terminal(root, "review")
    prompt = r"uit \? "
    shown = terminal.wait("open", prompt)
    for _ in range(CARDS):
        if "That is all for now" in shown:
            terminal.press("m")
            shown = terminal.wait("more", prompt)
        for key, name in QUESTION_KEYS if "don't ask" in shown else LESSON_KEYS:
            if (key == "y" and " still true " not in shown) or (key == "u" and "u undoes" not in shown):
                continue
            terminal.press(key)
            shown = terminal.wait(name, prompt)
    return terminal.times, terminal.close()


def browser(root: Path) -> tuple[Times, str]:
    """It draws bit by bit, so a key is done when the count above the list has changed."""
    terminal = Terminal(root, "tui")
    terminal.wait("open", r"of (\d+) waiting")
    waiting = int(terminal.child.match[1])
    for key in ("m", *[_PAGE_DOWN] * 2):  # past the questions, in a long list
        terminal.rest()
        terminal.press(key)
    for _ in range(CARDS // 5):
        for key, name in (("a", "approve"), ("u", "undo"), ("d", "dismiss"), ("u", "undo"), ("s", "")):
            terminal.rest()
            terminal.press(key)
            if name:
                terminal.wait(name, f"{waiting - (key != 'u')} waiting")
    return terminal.times, terminal.close()


def report(title: str, times: Times, bare: tuple[float, float]) -> None:
    print(f"\n{title:40}{'median':>8}{'worst':>8}{'mean CPU':>10}{'times':>7}")
    for name, found in times.items():
        walls, cpu = [wall / bare[0] for wall, _ in found], statistics.mean(cpu for _, cpu in found) / bare[1]
        print(f"  {name:38}{statistics.median(walls):8.1f}{max(walls):8.1f}{cpu:10.1f}{len(found):7}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("folder", type=Path)
    for option, default in (("--waiting", 1000), ("--entries", 200), ("--commits", 3500)):
        parser.add_argument(option, type=int, default=default)
    given = parser.parse_args()
    if not given.folder.exists():
        build(given.repository, given.folder, given.commits, given.entries)
    fill(given.folder, given.waiting)
    starts = [whole_process([sys.executable, "-c", "pass"], given.folder) for _ in range(60)]
    bare_start = statistics.median(wall for wall, _ in starts), statistics.mean(cpu for _, cpu in starts)
    print(f"A bare start: {bare_start[0] * 1000:.0f} ms, and {bare_start[1] * 1000:.0f} ms of CPU")
    listings = {
        form: [whole_process([BRAIN, "review", "--list", "--format", form], given.folder) for _ in range(runs)]
        for form, runs in (("text", 3), ("json", 1))
    }
    report("brain review --list", listings, bare_start)
    for command, session in (("review", review), ("tui", browser)):
        timed, memory = session(given.folder)
        report(f"brain {command}, in {memory}", timed, bare_start)
