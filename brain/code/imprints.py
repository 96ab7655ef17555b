"""An entry's imprint: what its commit wrote and removed in each of its files, as `marks`.

Promotion stores it in the entry, where it outlives the commit. For an entry without one it is read from the commit,
once. To find an entry's lines in a file:

    hunks = imprints.in_file(imprints.of(where, entry), path)
    Text(where.read(path)).places({entry.key: hunks})
"""

import posixpath
import re
from dataclasses import replace

from brain.code import marks
from brain.code.languages import language_of
from brain.code.marks import Hunk
from brain.code.whereabouts import Whereabouts
from brain.git import versions
from brain.git.versions import Versions
from brain.model.entry import Entry
from brain.model.paths import covers, is_glob, is_test

# These keep the frontmatter's line under about 400 characters, beside the paths.
MAX_FILES = 5
MAX_WRITTEN = 40
MAX_REMOVED = 16
MAX_RULED_OUT = 48  # removed marks of a rejected decision: they are the approach that must not come back
_MAX_DELETED = 3  # of the files that a revert deleted whole
_DETAIL = 10  # times as many marks, for an imprint that is only cached
_FEW_HUNKS = 4  # a commit with more is likely to have others too, which changed only punctuation and got no mark
_MAX_TRACED = 8  # files of a commit whose present names are looked up
_UNDER_COMMENT = 5  # lines after a comment that are taken to be what it is about

Imprint = dict[str, list[Hunk]]  # by path


def of(where: Whereabouts, entry: Entry) -> Imprint:
    """Empty if the entry is from no commit, or stores no imprint and git has neither its commit nor a successor."""
    return stored(entry) or _cached(where, entry, 1)


def stored(entry: Entry) -> Imprint:
    """What the entry's own file holds. This never calls git."""
    return _decoded(entry.imprint)


def in_detail(where: Whereabouts, entry: Entry) -> Imprint:
    """Like `of`, but a large commit is read again with more marks, if git has it. Use it to find lines."""
    imprint = of(where, entry)
    sizes = [len(hunk.written) for hunks in imprint.values() for hunk in hunks]
    is_large = sum(sizes) >= MAX_WRITTEN or len(sizes) > _FEW_HUNKS
    return imprint | _cached(where, entry, _DETAIL) if is_large else imprint


def in_file(imprint: Imprint, path: str) -> list[Hunk]:
    """The hunks to look for in a file. In one that the imprint does not name, the code of any may have arrived."""
    return imprint[path] if path in imprint else [hunk for hunks in imprint.values() for hunk in hunks]


def added(where: Whereabouts, entry: Entry) -> Entry:
    """A new entry with its imprint. It depends on the commit alone, so everyone who approves it writes the same."""
    # Review has read it already, to see whether a later commit overturned the lesson. But where git lacks the commit,
    # what was read is a successor's.
    is_here = is_from_commit(entry) and where.repo.existing([entry.source["commit"]])
    return replace(entry, imprint=(is_here and _encoded(where, entry, 1)) or entry.imprint)


def amended(where: Whereabouts, old: Entry, new: Entry) -> Entry:
    """An amended entry, with an imprint that follows its paths and its commit. New words change nothing."""
    new = replace(new, imprint=new.imprint or old.imprint)
    same_commit = new.source.get("commit") == old.source.get("commit")
    if same_commit and new.paths == old.paths:
        return new
    renamed = {name_now(where, path): text for path, text in new.imprint.items()}
    kept = {path: text for path, text in renamed.items() if _is_about(new, path)}
    fresh = _from_commit(where, new)
    both = fresh | kept if same_commit else fresh or kept
    return replace(new, imprint=dict(sorted(both.items())[:MAX_FILES]))


def _cached(where: Whereabouts, entry: Entry, scale: int) -> Imprint:
    return _decoded(_encoded(where, entry, scale))


def _encoded(where: Whereabouts, entry: Entry, scale: int) -> dict[str, str]:
    if not is_from_commit(entry):
        return {}

    def read() -> dict[str, str]:
        found = _from_commit(where, entry, scale)
        if found or entry.imprint or where.repo.commit_named(entry.source["commit"]):
            return found
        from brain.code import successor

        commit = successor.of(where.repo, entry)
        return _from_commit(where, replace(entry, source=entry.source | {"commit": commit}), scale)

    source = [entry.source.get(name, "") for name in ("commit", "file", "lines")]
    question = ["imprint", str(scale), entry.state or "", *source, *entry.paths]
    # A fetch may bring a commit that git lacks, so an empty answer holds only until the next one.
    found = where.remembered(question, marks.VERSION, read)
    return dict(found or where.remembered([*question, ""], where.last_fetch(), read))


def _decoded(texts: dict[str, str]) -> Imprint:
    return {path: hunks for path, text in texts.items() if (hunks := marks.decode(text)) is not None}


def is_from_commit(entry: Entry) -> bool:
    """An imported rule cites a commit too, but that wrote the rule and not its code."""
    has_code = bool(entry.paths) or entry.state == "rejected"  # a revert may have deleted all of its files
    return "commit" in entry.source and "rule" not in entry.source and has_code


def _is_about(entry: Entry, path: str) -> bool:
    return any(covers(pattern, path) for pattern in entry.paths)


def _is_source(path: str) -> bool:
    return bool(language_of(path)) and not is_test(path)


def name_now(where: Whereabouts, path: str) -> str:
    """Anyone can write an entry, so a path that leads out of the repository is not looked for."""
    outside = posixpath.isabs(path) or ".." in re.split(r"[/\\]", path)
    return "" if outside else where.now(path) or path


def _from_commit(where: Whereabouts, entry: Entry, scale: int = 1) -> dict[str, str]:
    if not is_from_commit(entry):
        return {}
    commit = entry.source["commit"]
    changed = versions.files_of(where.repo, commit)
    files = {
        name: _quoted_part(entry, path, versions.of(where.repo, commit, path, changed[path]))
        for name, path in sorted(_own_files(where, entry, list(changed)).items())[:MAX_FILES]
    }
    is_ruled_out = entry.state == "rejected"
    if is_ruled_out:  # no entry names a file that is gone, but the approach may have lived in one
        gone = [path for path in versions.files_of(where.repo, commit, deleted=True) if _is_source(path)]
        files |= {path: versions.of(where.repo, commit, path, path) for path in gone[:_MAX_DELETED]}
    most_removed = MAX_RULED_OUT if is_ruled_out else MAX_REMOVED
    found = marks.of(files, MAX_WRITTEN * scale, most_removed * scale, every_line=scale > 1)
    return {path: marks.encode(hunks) for path, hunks in found.items()}


def _own_files(where: Whereabouts, entry: Entry, changed: list[str]) -> dict[str, str]:
    """Those of a commit's files that the entry is about: the entry's name for each, and the commit's."""
    own = {path: path for path in changed if _is_about(entry, path)}
    # A lesson from long ago names its files as they are called today.
    missing = {path for path in entry.paths if not is_glob(path) and not any(covers(path, one) for one in own)}
    if missing:
        names = set(map(posixpath.basename, missing))
        gone = [path for path in changed if path not in own and not where.exists(path)]
        gone.sort(key=lambda path: posixpath.basename(path) not in names)
        own |= {now: path for path in gone[:_MAX_TRACED] if (now := where.now(path) or "") in missing}
    return own


def _quoted_part(entry: Entry, path: str, file: Versions) -> Versions:
    """An entry that quotes a comment is about the lines there, and not about all that its commit changed."""
    quoted = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", entry.source.get("lines", ""))
    if not quoted or entry.source.get("file") != path:
        return file
    start, stop = int(quoted[1]) - 1, int(quoted[2] or quoted[1]) + _UNDER_COMMENT
    clipped = [(old, range(max(new.start, start), min(new.stop, stop))) for old, new in file.hunks]
    return file._replace(hunks=[(old, new) for old, new in clipped if new])
