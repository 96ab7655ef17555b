"""Running entries' checks on the lines that a change adds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import regex

from brain.model.entry import Entry
from brain.model.paths import covers
from brain.model.secrets import redact
from brain.model.text import shorten
from brain.store.places import FOLDER

_SECONDS = 0.25  # for one pattern on one line
_MAX_LINE = 10_000  # characters
_MAX_PATTERN = 500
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
    warnings: list[str] = field(default_factory=list)  # checks that were not obeyed


def fault(pattern: str) -> str:
    """Why a pattern cannot be used, if it cannot."""
    counts = [int(count[:9]) for count in regex.findall(r"\{(?:\d*,)?(\d+)", pattern)]
    if len(pattern) > _MAX_PATTERN or max(counts, default=0) > 1000 or sum(count > 20 for count in counts) > 2:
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
    outcome = Outcome()
    for entry in entries:
        own = entry.source.get("file") if entry.imported else None  # a rule's own file has to name what it forbids
        paths = [
            p
            for p in added
            if not p.startswith(f"{FOLDER}/") and p != own and any(covers(one, p) for one in entry.paths or ["."])
        ]
        if pattern := entry.check.get("forbid"):
            try:
                if not (why := fault(pattern)):
                    outcome.violations += list(_forbidden(entry, pattern, paths, added))
            except TimeoutError:
                why = f"it took over {_SECONDS} s on one line"
            outcome.warnings += [f"The check of entry {entry.id} was skipped: {why}."] if why else []
        needed = entry.check.get("requires")
        if needed and paths and not any(covers(needed, path) and (added[path] or exists(path)) for path in added):
            line = next((number for number, _ in added[paths[0]]), 1)
            outcome.violations.append(Violation(paths[0], line, f"a change here needs one in {needed}", entry))
    return outcome


def _forbidden(entry: Entry, pattern: str, paths: list[str], added: Added) -> Iterator[Violation]:
    compiled = regex.compile(pattern)
    for path in paths:
        for number, line in added[path]:
            if compiled.search(line[:_MAX_LINE], timeout=_SECONDS):
                yield Violation(path, number, shorten(redact(line[:_MAX_LINE]), 200), entry)
