"""Time and memory at the limits, and their growth with the store. Memory is the largest process's, even git's."""

import subprocess
import sys
import tempfile
from pathlib import Path

from made_up_memory import SIZES, Memory
from timed_clone import BRAIN

LESSON = "Generate\n\nGotcha: Close pool {} before forking, as a child inherits its sockets.\n\n"
COMMANDS = (
    "list",
    "stats",
    "lint",
    "sweep --dry-run",
    "status",
    "graph",
    "export --to json",
    "snapshot create",
    "reindex",
)

# A process of its own, as a child starts out with its parent's peak.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
last = (done.stderr or done.stdout or "-").splitlines()[0][:70]
print(f"{time.perf_counter() - start:6.1f} s {peak:4.0f} MB  exit {done.returncode}  {last}")
"""


def measure(memory: Memory, name: str, command: str, stdin: bytes = b"") -> None:
    argv = [sys.executable, "-c", _MEASURE, BRAIN, *command.split()]
    done = subprocess.run(argv, cwd=memory.root, env=memory.env, input=stdin, capture_output=True, check=True)
    print(f"{name:34}{done.stdout.decode()}", end="", flush=True)


def commit(memory: Memory, message: str) -> None:
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "gc.auto=0"]
    for args, given in ((["add", "-A"], ""), (["commit", "-q", "--allow-empty", "-F-"], message)):
        subprocess.run(["git", *author, *args], cwd=memory.root, env=memory.env, input=given, text=True, check=True)


def past_the_limits(memory: Memory) -> None:
    root = memory.root
    entries = {
        "an entry of 100 MB": "---\ntitle: A\n---\n" + "x" * 10**8,
        "YAML nested 400,000 deep": "---\ntitle: A\nx: " + "[" * 400_000 + "\n---\n",
        "YAML aliases": "---\ntitle: &a0 A\n"
        + "".join(f"k{n}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
        + "---\n",
    }
    for name, text in entries.items():
        (file := root / ".brain/gotchas/bad.md").write_text(text)
        measure(memory, name, "list")
        file.unlink()
    (file := root / "AGENTS.md").write_text("- Never do this.\n" * 6_000_000)
    measure(memory, "a rule file of 100 MB", "import")
    file.unlink()
    measure(memory, "50 MB of text to capture", "capture", b"Gotcha: " + b"word " * 10**7)

    commit(memory, LESSON.format(1) + memory.say(1_500_000))
    measure(memory, "a message of 9 MB", "extract-commit")
    (root / "big.py").write_text("x = 1  # filler, because\n" * 8_000_000)
    commit(memory, LESSON.format(2))
    measure(memory, "a diff of 200 MB in one file", "extract-commit")
    for number in range(200):
        (root / f"part{number}.py").write_text(f"x{number} = 1  # filler, because\n" * 37_000)
    commit(memory, LESSON.format(3))
    measure(memory, "a diff of 200 MB in 200 files", "extract-commit")
    measure(memory, "checking that diff", "check HEAD")
    for number in range(50_000):
        (file := root / f"many/{number // 500}/{number}.py").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"x = {number}\n")
    commit(memory, LESSON.format(4))
    measure(memory, "a commit of 50,000 files", "extract-commit")


def full_queue(memory: Memory) -> None:
    for total in range(1000, 7000, 1000):
        text = "\n".join(f"Gotcha: {memory.say(12)}" for _ in range(1000))
        measure(memory, f"queueing up to {total:,}", "capture", text.encode())
        if total in (1000, 5000):
            measure(memory, f"listing a queue of {total:,}", "review --list")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        past_the_limits(Memory(Path(folder, "limits/repo"), 20))
        full_queue(Memory(Path(folder, "queue/repo"), 20))
        for size in SIZES:
            store = Memory(Path(folder, f"{size}/repo"), size)
            store.run(BRAIN, "list")
            for words in COMMANDS:
                measure(store, f"{words}, {size:,} entries", words)
