"""Running entries' checks on the lines that a change adds."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import regex

from brain.model.entry import Entry
from brain.model.paths import covers
from brain.model.secrets import redact
from brain.model.text import shorten
from brain.store.places import FOLDER

_SECONDS = 0.25  # for one pattern on one line
_ALL_SECONDS = 20  # for all patterns on one change
_MAX_LINE = 10_000  # characters
_MAX_PATTERN = 500
_MAX_UNROLLED = 20_000
_OUT_OF_TIME = f"the checks have taken {_ALL_SECONDS} s"

Added = dict[str, list[tuple[int, str]]]  # for each changed file, its new lines with their numbers


@dataclass(frozen=True)
class Violation:
    path: str
    line: int
    text: str  # the line, or what is missing
    entry: Entry


@dataclass
class Outcome:
    violations: list[Violation] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why, for each entry whose pattern was not obeyed


def _unrolled(pattern: str) -> int:
    """About how many parts it has once each `{n}` is written out, as the compiler does."""
    sizes, last = [0], 0
    for token, count in regex.findall(r"(\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\{(\d+)[\d,]*\}|\S)", pattern):
        if count:
            grown = last * max(int(count[:9]), 1)
            sizes[-1], last = sizes[-1] + grown - last, grown
        elif token == "(":
            sizes.append(0)
        else:
            last = sizes.pop() if token == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)


def fault(pattern: str) -> str:
    """Why a pattern cannot be used, if it cannot."""
    if len(pattern) > _MAX_PATTERN or _unrolled(pattern) > _MAX_UNROLLED:
        return "it is too large"  # compiling it could take any amount of memory
    try:
        return (
            "it matches every line"
            if regex.compile(pattern).search("", timeout=_SECONDS) and regex.search(pattern, "x")
            else ""
        )
    except (regex.error, RecursionError, TimeoutError) as error:
        return f"it is not a valid pattern ({error})"


def run(entries: Sequence[Entry], added: Added, exists: Callable[[str], bool]) -> Outcome:
    outcome, deadline = Outcome(), time.monotonic() + _ALL_SECONDS
    for entry in entries:
        own = entry.source.get("file") if entry.imported else None  # a rule's own file has to name what it forbids
        paths = [
            p
            for p in added
            if not p.startswith(f"{FOLDER}/") and p != own and any(covers(one, p) for one in entry.paths or ["."])
        ]
        if pattern := entry.check.get("forbid"):
            try:
                if not (why := _OUT_OF_TIME if time.monotonic() > deadline else fault(pattern)):
                    outcome.violations += list(_forbidden(entry, pattern, paths, added, deadline))
            except TimeoutError:
                why = _OUT_OF_TIME if time.monotonic() > deadline else f"it took over {_SECONDS} s on one line"
            outcome.skipped |= {entry.id: why} if why else {}
        needed = entry.check.get("requires")
        if needed and paths and not any(covers(needed, path) and (added[path] or exists(path)) for path in added):
            line = next((number for number, _ in added[paths[0]]), 1)
            outcome.violations.append(Violation(paths[0], line, f"a change here needs one in {needed}", entry))
    return outcome


def _forbidden(entry: Entry, pattern: str, paths: list[str], added: Added, deadline: float) -> Iterator[Violation]:
    compiled = regex.compile(pattern)
    for path in paths:
        for number, line in added[path]:
            if time.monotonic() > deadline:
                raise TimeoutError
            if compiled.search(line[:_MAX_LINE], timeout=_SECONDS):
                yield Violation(path, number, shorten(redact(line[:_MAX_LINE]), 200), entry)
