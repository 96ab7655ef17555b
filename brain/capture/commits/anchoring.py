"""Anchoring a commit's candidate to the symbols that its diff touched."""

import re
from collections import Counter
from dataclasses import replace

from brain.code.languages import language_of
from brain.code.parsing import symbols as symbols_in
from brain.code.whereabouts import prints_in
from brain.git.diffs import FileChange
from brain.git.repo import Repo
from brain.model.candidate import Candidate
from brain.model.words import last_part

MAX_SYMBOLS = 3
_SWEEPING = 8  # symbols; a change to more than this, whose text names none of them, is about whole files


def anchored(repo: Repo, commit: str, candidate: Candidate, changes: list[FileChange]) -> Candidate:
    """Anchor the candidate to the changed symbols that its text names, or else to those that changed most.

    The fingerprints are taken from the code as it was at `commit`.
    """
    entry = candidate.entry
    touched: Counter[tuple[str, str]] = Counter()
    sources = {}
    for change in (change for change in changes if change.path in entry.paths and language_of(change.path)):
        sources[change.path] = data = repo.blob(f"{commit}:{change.path}")
        symbols = symbols_in(change.path, data)
        lines = [line for first, last in change.spans for line in range(first, last + 1)][:2000]
        if candidate.origin == "comment":  # the line after a comment is inside the symbol that it describes
            lines = [int(entry.source["lines"].rpartition("-")[2]) + 1]
        for line in lines:
            around = [symbol for symbol in symbols if symbol.first <= line <= symbol.last]
            if not around:
                continue
            # Take the outermost function, as a closure's name means little; failing that, the innermost type.
            inside = next((symbol for symbol in around if symbol.kind == "function"), around[-1])
            touched[change.path, inside.name] += 1
    said = {*re.findall(r"\w+", entry.text), *re.findall(r"\w+[?!=]", entry.text)}  # a name may be `empty?`
    chosen = [key for key in touched if last_part(key[1]) in said]
    if not chosen and len(touched) <= _SWEEPING:
        chosen = list(touched)
    chosen.sort(key=lambda key: (-touched[key], key))
    anchors = {
        f"{path}::{name}": prints_in(path, sources[path], name.__eq__)[name]
        for path, name in sorted(chosen[:MAX_SYMBOLS])
    }
    names = list(dict.fromkeys(key.partition("::")[2] for key in anchors))
    return replace(candidate, entry=replace(entry, symbols=names, anchors=anchors))
