"""The commit by which a file or a symbol that an entry names went, or was rewritten."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from brain.code import anchors, fingerprint
from brain.code.anchors import Finding
from brain.code.change import Change
from brain.code.whereabouts import Whereabouts, prints_in
from brain.git import file_log
from brain.git.file_log import Hunk
from brain.git.process import GitFailed
from brain.git.repo import Repo
from brain.model.entry import Entry
from brain.model.paths import fixed_folder, is_glob
from brain.model.words import last_part

_MAX_VERSIONS = 40  # of a file, that are parsed to find where a symbol changed
_MAX_RENAMES = 5  # of a file before it was deleted
_ABOVE = 2  # lines that are kept above a symbol


class Cause(NamedTuple):
    commit: str
    path: str = ""
    hunks: tuple[Hunk, ...] = ()  # the weightiest first


def of(where: Whereabouts, entry: Entry, findings: list[Finding]) -> Iterator[Cause]:
    """The cause of each of these findings, as far as it is committed and in this clone's history."""
    found = (_of_path(where, one.old) if one.field == "paths" else _of_symbol(where, entry, one) for one in findings)
    return filter(None, found)


@lru_cache(maxsize=2)  # one that changes long files takes 10 MB
def change_of(repo: Repo, commit: str) -> Change:
    try:
        return Change.between(repo, f"{commit}^", commit)
    except GitFailed:  # the edge of a shallow clone
        return Change({})


def _of_path(where: Whereabouts, path: str) -> Cause | None:
    path = fixed_folder(path) if is_glob(path) else path
    for _ in range(_MAX_RENAMES):
        if where.repo.ask("cat-file", "-e", f"HEAD:{path}") is not None:
            return None
        step = next(file_log.since(where.repo, "", [path]), None)
        if not step:
            return None
        renamed = where.repo.ask("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", step.commit, "--")
        fields = (renamed or "").split("\0")[1:]  # after the commit: a status, an old name and a new name for each
        new_names = dict(zip(fields[1::3], fields[2::3], strict=False))
        if path not in new_names:
            return Cause(step.commit, path, tuple(step.hunks))
        path = new_names[path]
    return None


def _of_symbol(where: Whereabouts, entry: Entry, finding: Finding) -> Cause | None:
    """The latest commit before which the symbol was still there, and like what the entry was anchored to."""
    repo = where.repo
    path, _, name = finding.old.rpartition("::") if finding.old in entry.anchors else ("", "", finding.old)
    word = last_part(name).encode()
    if not path:  # only its name is known
        for file in entry.paths:
            for step in file_log.since(repo, "", [file]):
                hunks = [hunk for hunk in step.hunks if word in hunk.side(b"-") and word not in hunk.side(b"+")]
                if hunks and word not in repo.blob(f"HEAD:{file}"):
                    return Cause(step.commit, file, tuple(hunks))
        return None
    now = where.now(path) or path

    def version(commit: str) -> bytes:
        return repo.blob(f"{commit}:{now}") or repo.blob(f"{commit}:{path}")

    def stands(text: bytes) -> bool:
        print_ = prints_in(now, text, name.__eq__).get(name) if word in text else None
        if not print_ or finding.fate != "rewritten":
            return bool(print_)
        return (fingerprint.likeness(entry.anchors[finding.old], print_) or 0) >= anchors.REWRITTEN

    if stands(version("HEAD")):
        return None
    for step in islice(file_log.since(repo, "", [now, path]), _MAX_VERSIONS):
        if stands(before := version(f"{step.commit}^")):
            spans = [(first, last) for symbol, first, last in where.spans(now, before) if symbol == name]
            return Cause(step.commit, now, tuple(_within(hunk, spans) for hunk in step.hunks if _touches(hunk, spans)))
    return None


def _touches(hunk: Hunk, spans: list[tuple[int, int]]) -> bool:
    return any(first < hunk.old_lines.stop and hunk.old_lines.start <= last for first, last in spans)


def _within(hunk: Hunk, spans: list[tuple[int, int]]) -> Hunk:
    """A hunk from where a symbol starts, as it may open with much else."""
    start = min(first for first, last in spans if hunk.old_lines.start <= last)
    head, *rows = hunk.patch.split(b"\n")
    line = hunk.old_lines.start
    while rows and line < start - _ABOVE:
        line += rows.pop(0)[:1] in (b" ", b"-")
    return hunk._replace(patch=b"\n".join([head, *rows]))
