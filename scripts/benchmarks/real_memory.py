"""A memory of any size on a real repository, for the benchmarks beside this file.

Each entry is like one that `learn` leaves: the words of a real commit message, an anchor on a real symbol, and an
imprint of a few of that symbol's lines. Every symbol is as likely as any other, so large files get the most entries.
"""

import os
import random
import subprocess
from collections import defaultdict
from pathlib import Path

from brain.code import fingerprint, marks
from brain.code.imprints import MAX_REMOVED, MAX_WRITTEN
from brain.code.languages import language_of
from brain.code.parsing import Symbol, parse
from brain.git.versions import Versions
from brain.model import entry_format
from brain.model.entry import Entry, Kind
from brain.store.entry_files import name_for

ALWAYS = 10  # of the entries are rules that are served whatever the task
_KINDS: tuple[Kind, ...] = ("gotcha", "gotcha", "decision", "note", "convention")
_MESSAGES = 20_000  # commits whose messages are drawn from
_CHANGED_LINES = 6


def git(root: Path, *args: str) -> str:
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "gc.auto=0"]
    done = subprocess.run(["git", *who, *args], cwd=root, capture_output=True, text=True, errors="replace", check=True)
    return done.stdout


def build(source: str, root: Path, size: int, age: int = 0) -> list[Entry]:
    """Clone `source` to `root`, and commit `size` entries there that were learnt `age` commits ago."""
    git(root.parent, "clone", "-q", "--shared", os.path.abspath(source), str(root))
    git(root, "checkout", "-q", "--detach", f"HEAD~{age}")
    entries = _entries(root, size)
    git(root, "checkout", "-q", "-")
    for entry in entries:
        file = root / ".brain" / name_for(entry)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(entry_format.render(entry), encoding="utf-8")
    git(root, "add", "--force", ".brain")
    git(root, "commit", "-qm", "Add a memory")
    return entries


def _entries(root: Path, size: int) -> list[Entry]:
    chance, commit = random.Random(size), git(root, "rev-parse", "HEAD").strip()
    by_file = defaultdict(list)
    for path, symbol in chance.choices(_symbols(root), k=size):
        by_file[path].append(symbol)
    messages = _messages(root)
    entries: list[Entry] = []
    for path, symbols in by_file.items():
        data = (root / path).read_bytes()
        whole = marks.Text(data)
        for symbol in symbols:
            code = data[symbol.start : symbol.end] + b"\n"
            title, body = chance.choice(messages)
            entry = Entry(
                id=f"{chance.getrandbits(48):012x}",
                kind=chance.choice(_KINDS),
                title=title,
                body=body,
                always=len(entries) < ALWAYS,
                paths=[path],
                symbols=[symbol.name],
                anchors={f"{path}::{symbol.name}": fingerprint.of(path, code)},
                created=f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
                source={"commit": commit},
                imprint={path: _imprint(code, whole)},
            )
            entries.append(entry)
    return entries


def _symbols(root: Path) -> list[tuple[str, Symbol]]:
    """Those whose names their file defines only once."""
    found = []
    for path in git(root, "ls-files", "-z").split("\0"):
        if language_of(path) and (root / path).is_file() and not (root / path).is_symlink():
            parsed = parse(path, (root / path).read_bytes(), only_symbols=True)
            by_name = defaultdict(list)
            for symbol in parsed.symbols if parsed else []:
                by_name[symbol.name].append(symbol)
            found += [(path, namesakes[0]) for namesakes in by_name.values() if len(namesakes) == 1]
    return found


def _messages(root: Path) -> list[tuple[str, str]]:
    """The subject and the start of the body of the commits that explain themselves."""
    log = git(root, "log", "-z", "--no-merges", f"--max-count={_MESSAGES}", "--format=%s%n%b")
    parts = (message.partition("\n") for message in log.split("\0"))
    return [(subject[:100].strip(), " ".join(body.split())[:700]) for subject, _, body in parts if len(body) > 150]


def _imprint(code: bytes, whole: marks.Text) -> str:
    """As if a commit had added a few lines in the middle of this code."""
    lines = code.split(b"\n")
    start = max(0, (len(lines) - _CHANGED_LINES) // 2)
    stop = min(start + _CHANGED_LINES, len(lines))
    change = Versions(lines[:start] + lines[stop:], lines, [(range(start, start), range(start, stop))])
    hunks = marks.of({"": change}, MAX_WRITTEN, MAX_REMOVED).get("", [])
    # A commit's marks are judged against its whole file.
    return marks.encode(
        marks.Hunk([mark for mark in written if mark in whole], [mark for mark in removed if mark not in whole])
        for written, removed in hunks
    )
