"""Entries as each agent host's own rule files."""

import json
import os
import posixpath
import re
from collections import defaultdict
from functools import partial

from brain.export import links
from brain.export.folders import Folders
from brain.git import absent
from brain.git.repo import Repo
from brain.hosts.host import Export
from brain.model import markdown
from brain.model.candidate import id_for
from brain.model.entry import KINDS, Entry
from brain.model.paths import as_glob, is_glob
from brain.model.text import shorten, slug
from brain.store.exported_rules import opening
from brain.store.marked_files import Output

_ON_REQUEST = "### Only where the task calls for it"
_DESCRIPTION = 500  # characters by which a model decides whether to read a file
# A name in brackets, as web frameworks call a route's folder or file: `[id]`, `[...slug].tsx`, `[[lang]]`.
_ROUTE = re.compile(r"\[\[?(?:\.\.\.)?[A-Za-z_][\w=]+\]\]?(?:\.\w+)*")


def is_for_agents(entry: Entry) -> bool:
    return entry.status == "active" and not entry.expired and entry.kind != "plan" and entry.state != "proposed"


def outputs(repo: Repo, export: Export, entries: list[Entry]) -> dict[str, Output]:
    """Return a host's rule files by name.

    An entry for every task goes in the main file. One with paths goes in a scoped file, where the host has those, and
    otherwise in a file of the main one's name in a folder. The others go in files that the model asks for, where the
    host has those, and otherwise at the end of the main file.
    """
    groups: dict[str, list[Entry]] = defaultdict(list)
    subjects: dict[str, list[Entry]] = defaultdict(list)
    headers = {export.main: export.main_header}
    folders = Folders(repo, export.main)
    for entry in sorted(entries, key=_place):
        if export.on_request_header and _is_on_request(entry):
            subjects[_subject(entry)].append(entry)
        elif entry.always or not entry.paths:
            groups[export.main].append(entry)
        elif export.scoped:
            globs = sorted(_glob(repo, path) for path in entry.paths)
            file = export.scoped.format(_name(globs))
            headers[file] = export.scoped_header(globs)
            groups[file].append(entry)
        else:
            groups[posixpath.join(folders.for_paths(entry.paths), export.main)].append(entry)
    for found in subjects.values():
        assert export.on_request_header
        description = shorten("; ".join(entry.title for entry in found), _DESCRIPTION)
        name = _name([description])
        headers[export.scoped.format(name)] = export.on_request_header(f"brain-{name}", description)
        groups[export.scoped.format(name)] += found
    return {file: Output(_text(repo, found, file, export), headers.get(file, "")) for file, found in groups.items()}


def _is_on_request(entry: Entry) -> bool:
    """Whether brain itself serves it only to a task that it bears on. Guides and open bugs come at every start."""
    return not entry.always and not entry.paths and entry.kind != "guide" and entry.state != "open"


def _subject(entry: Entry) -> str:
    """What the entries of one on-request file share: the rule file that they came from, or being terms."""
    if entry.imported:
        return f"file {entry.source['file']}"
    return "terms" if entry.kind == "term" else f"entry {entry.key}"


def _name(header: list[str]) -> str:
    """Name a file after what its header says. A header is written only once, so another needs another name."""
    return f"{slug(header[0], 32) or 'paths'}-{id_for(json.dumps(header).encode().hex())[:5]}"


def _glob(repo: Repo, path: str) -> str:
    """A path as a glob for the host, in which the names of real files and folders match only themselves."""
    if path == ".":
        return "**"
    names = path.split("/")
    real = [os.path.lexists(repo.path("/".join(names[: count + 1]))) for count in range(len(names))]
    glob = "/".join(
        as_glob(name) if is_real or not re.search(r"[*?\[{}]", name) or _ROUTE.fullmatch(name) else name
        for name, is_real in zip(names, real, strict=True)
    )
    if absent.is_folder(repo, path):
        return f"{glob}/**"
    return f"**/{glob}" if is_glob(path) and "/" not in path and not real[-1] else glob


def _text(repo: Repo, entries: list[Entry], file: str, export: Export) -> str:
    implied = [posixpath.dirname(file)]
    standing, on_request = [], []
    for entry in entries:
        item = _item(repo, entry, file, where=file == export.main or (not export.scoped and entry.paths != implied))
        if file == export.main and _is_on_request(entry):
            on_request.append(item)
        else:
            standing.append(item)
    parts = ["## Repository memory", "\n".join(standing)]
    if on_request:
        parts += [_ON_REQUEST, "\n".join(on_request)]
    return "\n\n".join(filter(None, parts))


def _place(entry: Entry) -> tuple[object, ...]:
    """Sort by kind, and keep imported entries in the order of their source file."""
    line = entry.source.get("lines", "").partition("-")[0].zfill(9)
    return KINDS.index(entry.kind), entry.source.get("file", ""), line, entry.created or "", entry.key


def _item(repo: Repo, entry: Entry, file: str, *, where: bool) -> str:
    """Word an entry as a list item of `file`. With `where`, it names its paths."""
    lines = [markdown.title(opening(entry) + entry.title)]
    if where and entry.paths:
        lines[0] += f" (in {', '.join(map(markdown.code, entry.paths))})"
    if entry.detail:
        detail = markdown.body(entry.detail, 3, relink=partial(links.moved, repo, entry, file))
        if not markdown.opens_with_prose(detail):  # or else it might be read as more of the title
            lines.append("")
        lines += [f"  {line}".rstrip(" ") for line in detail.split("\n")]
    return "- " + "\n".join(lines)
