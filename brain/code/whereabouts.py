"""Where the files and symbols that entries name are now. Answers are cached, so that a warm read only stats files."""

import json
import os
import posixpath
import re
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from brain.code.languages import MAX_BYTES, PARSER_VERSION, language_of
from brain.git import absent, file_log, renames
from brain.model.words import last_part
from brain.store import stamps
from brain.store.cache import Cache
from brain.store.places import FOLDER, Places

if TYPE_CHECKING:
    from brain.code.parsing import Symbol

_SCHEMA = "CREATE TABLE answers (question TEXT PRIMARY KEY, stamp TEXT, answer TEXT) WITHOUT ROWID"
_VERSION = 1  # of the schema; an answer that depends on parsing has the parser's version in its stamp
_PARSER = zlib.crc32(PARSER_VERSION.encode())
_MOVES = ("renamed", "arrived", "origin")  # the questions whose answers bring an entry to another file
_UNKNOWN = object()
_MAX_SEARCHED = 30  # files that mention a name
_RENAME_SECONDS = 1  # for finding where missing files went, each time that git's index or HEAD has changed
_IMPORT_OR_COMMENT = rb"\s*(?:import|from|use|#(?!define)|//)"  # how such a line starts


def split_path(name: str) -> tuple[str, str]:
    """The file and the symbol of `src/pool.py::Pool.close`. In `Pool::close` there is no file."""
    if not re.match(r"[^:]+\.\w+::", name):
        return "", name
    path, _, symbol = name.partition("::")
    return path, symbol


def answers_to(symbol: str, name: str) -> bool:
    r"""`App.Pool.close` answers to `close`, `Pool.close()`, `Pool::close`, `Pool#close` and `\App\Pool::close`."""
    dotted = re.sub(r"::|#|\\", ".", name.removesuffix("()").removeprefix("\\"))
    return f".{symbol}".endswith(f".{dotted}")


def _symbols(path: str, data: bytes, names: frozenset[str] | None = None) -> "list[Symbol]":
    from brain.code import parsing  # a warm read parses nothing

    return parsing.symbols_called(path, data, names) if names else parsing.symbols(path, data)


def prints_in(
    path: str, data: bytes, wanted: Callable[[str], bool], names: frozenset[str] | None = None
) -> dict[str, str]:
    """The fingerprint of each wanted symbol. Overloads and redefinitions of a name count as one.

    It saves time to give `names` that include the last part of every wanted one.
    """
    from brain.code import fingerprint  # a warm read compares none

    sources: dict[str, bytes] = {}
    for symbol in _symbols(path, data, names):
        if wanted(symbol.name):
            sources[symbol.name] = sources.get(symbol.name, b"") + data[symbol.start : symbol.end] + b"\n"
    return {name: fingerprint.of(path, source) for name, source in sources.items()}


def _most_alike(prints: dict[str, str], print_: str) -> str | None:
    """The name whose fingerprint is close to this one, and clearly closer than any other."""
    from brain.code import fingerprint

    alike = sorted((fingerprint.likeness(print_, other) or 0, name) for name, other in prints.items())
    best, name = alike[-1] if alike else (0.0, "")
    second = alike[-2][0] if len(alike) > 1 else 0.0
    return name if best >= 0.6 and best > second + 0.1 else None


class _Run(NamedTuple):
    """What a run of questions shares."""

    names: frozenset[str]  # the last parts of the symbols that will be asked about
    texts: dict[tuple[str, str], bytes]  # the file that was read last, by its path and stamp


class Whereabouts:
    def __init__(self, places: Places) -> None:
        self.places = places
        self.repo = places.repo
        self._file = places.index.with_name("anchors.db")
        self._cache = Cache(self._file, _SCHEMA, _VERSION, lambda _db: None)
        self._noticed: dict[str, str] | None = None  # new names by old ones, from `notice_renames`
        self.worked_out = 0  # how many answers were not in the cache
        self._unsaved: dict[str, tuple[str, str]] = {}  # each question's stamp and answer
        self._run: _Run | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._save()
        self._cache.close()

    def remembered(self, question: list[str], stamp: str, work: Callable[[], Any]) -> Any:
        """The answer that was stored with this stamp, or else what `work` gives. An empty stamp matches none."""
        if (known := self.recalled(question, stamp, _UNKNOWN)) is not _UNKNOWN:
            return known
        found = work()
        self.worked_out += 1
        self.note(question, stamp, found)
        if question[0] in _MOVES and found:
            self._save()
            from brain.store import watchlist

            watchlist.drop(self.repo.git_dir)
        elif not self._run:
            self._save()
        return found

    def recalled(self, question: list[str], stamp: str, otherwise: object = None) -> Any:
        key = json.dumps(question)
        query = "SELECT stamp, answer FROM answers WHERE question = ?"
        known = self._unsaved.get(key) or next(iter(self._cache.rows(query, [key])), None)
        return json.loads(known[1]) if stamp and known and known[0] == stamp else otherwise

    def note(self, question: list[str], stamp: str, answer: object) -> None:
        """It is saved with the next answer that is worked out, or at the end."""
        self._unsaved[json.dumps(question)] = (stamp, json.dumps(answer))

    def _save(self) -> None:
        if rows := [(key, *known) for key, known in self._unsaved.items()]:
            self._cache.write("REPLACE INTO answers VALUES (?, ?, ?)", rows)
            self._unsaved.clear()

    @contextmanager
    def together(self, symbols: Iterable[str]) -> Iterator[None]:
        """For a run of questions about one file and these symbols: it is read and parsed once, and saved once."""
        self._run = _Run(frozenset(map(last_part, symbols)), {})
        try:
            yield
        finally:
            self._run = None
        self._save()

    @cached_property
    def _head(self) -> str:
        return self.repo.head() or ""

    def last_fetch(self) -> str:
        """A stamp that changes when a fetch may have brought a commit that git lacked."""
        try:
            return str((self.repo.git_dir / "FETCH_HEAD").stat().st_mtime_ns)
        except OSError:
            return "never"

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.repo.path(path))

    def is_left_out(self, path: str) -> bool:
        """Whether the repository has it, but this checkout does not."""
        return bool(absent.why(self.repo, path))

    def now(self, path: str) -> str | None:
        """A file's or folder's name today. None if it is gone."""
        if absent.exists(self.repo, path):
            return path
        name: str | None = self.remembered(["renamed", path], self._head, lambda: renames.committed(self.repo, path))
        if name is None or absent.exists(self.repo, name):
            return name
        status = self.repo.ask("ls-files", "-t", "--", name) or ""
        if status.startswith("S"):  # someone has told git to skip it, but it is still in the repository
            return name
        return renames.uncommitted(self.repo, name)

    def _stored(self, query: str, *values: str) -> list[Any]:
        """Rows of the cache, which is not created just to be found empty."""
        self._save()
        if not self._file.exists():
            return []
        return self._cache.rows(query, values)

    def _renames(self) -> dict[str, str | None]:
        """For each path that has been looked for in the history, its name there, or None if it was gone."""
        # A range of questions, unlike LIKE, is answered from the primary key.
        query = """SELECT json_extract(question, '$[1]'), json_extract(answer, '$') FROM answers
                   WHERE question > '["renamed' AND question < '["renamee'"""
        return dict(self._stored(query))

    def notice_renames(self, paths: Callable[[], Iterable[str]]) -> None:
        """Find where those of some paths that are missing have gone, so that `former_names` knows.

        A rename changes git's index, so until that happens this looks at no path. Git is asked only about a path
        that is not known to be deleted or renamed.
        """

        def work() -> dict[str, str]:
            deadline, known, found = time.monotonic() + _RENAME_SECONDS, self._renames(), {}
            for old in paths():
                name = known.get(old, old)
                is_lost = name and not self.exists(old) and not self.exists(name)
                if is_lost and time.monotonic() < deadline and (new := self.now(old)) and new != old:
                    found[old] = new
            return found

        if self._noticed is None:
            self._noticed = self.remembered(["noticed"], str(file_log.head_stamp(self.repo)), work)

    def former_names(self, path: str) -> list[str]:
        """Of the renames that have been noticed, those that led to this file."""
        return [
            old + path.removeprefix(new)
            for old, new in (self._renames() | (self._noticed or {})).items()
            if new and old != new and f"{path}/".startswith(f"{new}/") and not self.exists(old)
        ]

    def note_arrival(self, path: str, name: str) -> None:
        self.remembered(["arrived", path, name], "-", lambda: name)

    def arrivals(self, path: str) -> list[str]:
        """The anchored symbols that have been seen to move into this file."""
        return self._noted("arrived", path)

    def note_origin(self, path: str, old: str) -> None:
        self.remembered(["origin", path, old], "-", lambda: old)

    def origins(self, path: str) -> list[str]:
        """The files from which some entry's code has been seen to come into this one."""
        return self._noted("origin", path)

    def destinations(self) -> set[str]:
        """Every file and folder to which some entry's code is known to have moved."""
        query = """SELECT json_extract(question, '$[1]') FROM answers
                   WHERE question > '["' || ?1 AND question < '["' || ?1 || '~'"""
        found = {path for kind in ("arrived", "origin") for (path,) in self._stored(query, kind)}
        return found | {new for new in (self._renames() | (self._noticed or {})).values() if new}

    def _noted(self, kind: str, path: str) -> list[str]:
        start = json.dumps([kind, path, ""]).removesuffix('""]')
        query = "SELECT answer FROM answers WHERE question > ?1 AND question < ?1 || '~'"
        return [json.loads(name) for (name,) in self._stored(query, start)]

    def why_absent(self, path: str) -> str:
        """`ignored` by git, `never` there, or `deleted`."""

        def work() -> str:
            if self.repo.ignores(path) or self.repo.ignores(f"{path}/"):
                return "ignored"
            return "never" if renames.never_existed(self.repo, path) else "deleted"

        return str(self.remembered(["absent", path], self._head, work))

    def readable(self, path: str) -> bool:
        """Not if it is too large, left out of a sparse checkout, or a link, which might lead anywhere."""
        file = self.repo.path(path)
        return os.path.isfile(file) and os.path.realpath(file) == str(file) and file.stat().st_size <= MAX_BYTES

    def read(self, path: str) -> bytes:
        if not self._run or not (stamp := self.stamp(path)):
            return self._read(path)
        if (path, stamp) not in self._run.texts:
            self._run.texts.clear()
            self._run.texts[path, stamp] = self._read(path)
        return self._run.texts[path, stamp]

    def _read(self, path: str) -> bytes:
        try:
            return self.repo.path(path).read_bytes() if self.readable(path) else b""
        except OSError:
            return b""

    def stamp(self, path: str) -> str:
        """Changes when the file does, or the way in which we parse it. Empty if the file is absent or very young."""
        now = time.time_ns()
        try:
            stamp = stamps.of(self.repo.path(path).stat(), now)
        except (OSError, ValueError):
            return ""
        return f"{stamp} {_PARSER}" if stamp else ""

    def prints(self, path: str, name: str) -> dict[str, str]:
        """The fingerprints of a file's symbols that answer to a name."""

        def work() -> dict[str, str]:
            if not language_of(path):
                return {}
            names = self._run.names if self._run and last_part(name) in self._run.names else None
            return prints_in(path, self.read(path), lambda symbol: answers_to(symbol, name), names)

        return dict(self.remembered(["prints", path, name], self.stamp(path), work))

    def spans(self, path: str, data: bytes) -> list[tuple[str, int, int]]:
        """The name, first line and last line of each symbol in a version of a file."""
        if not language_of(path):
            return []
        stamp = f"{len(data)} {zlib.crc32(data)} {_PARSER}"
        found = self.remembered(
            ["spans", path], stamp, lambda: [(one.name, one.first, one.last) for one in _symbols(path, data)]
        )
        return [(name, first, last) for name, first, last in found]

    def twin(self, path: str, name: str, print_: str) -> str | None:
        """The one symbol of a file that is nearly the same as the fingerprint of a symbol that it no longer has."""

        def work() -> str | None:
            prints = prints_in(path, self.read(path), lambda _: True)
            language = language_of(path)
            if language and language.has_full_names:
                # A method can look just like the class and the module around it, so first try the likely ones:
                # those of its name, as after a move to another namespace, and then those beside it.
                container = name.rpartition(".")[0]
                namesakes = {one: prints[one] for one in prints if last_part(one) == last_part(name)}
                siblings = {one: prints[one] for one in prints if one.rpartition(".")[0] == container}
                if found := _most_alike(namesakes, print_) or _most_alike(siblings, print_):
                    return found
            return _most_alike(prints, print_)

        twin: str | None = self.remembered(["twin", path, name, print_], self.stamp(path), work)
        return twin

    def mentions(self, path: str, name: str) -> bool:
        """Whether a file has the word in a way that suggests that it still exists."""

        def work() -> bool:
            pattern = rb"(?<!\w)%s(?!\w)" % re.escape(last_part(name)).encode()
            language = language_of(path)
            if language and not language.hidden_definitions:
                # We would have seen a function's definition, so a call, import or comment is only left over.
                pattern = rb"(?m)^(?!%s).*%s(?!\s*\()" % (_IMPORT_OR_COMMENT, pattern)
            return bool(re.search(pattern, self.read(path)))

        return bool(self.remembered(["mentions", path, name], self.stamp(path), work))

    def mentioning(self, name: str, beside: str = "") -> list[str]:
        """The tracked files that have a name, as far as was known at this commit and state of the file `beside`."""
        is_sparse = absent.is_sparse(self.repo)

        def work() -> list[str]:
            search = ("-z", "-l", "-I", "-w", "-F", "--no-color", "-e", last_part(name), "--")
            found = (self.repo.ask("grep", *search) or "").split("\0")
            if is_sparse:
                found += filter(self.is_left_out, (self.repo.ask("grep", "--cached", *search) or "").split("\0"))
            files = [path for path in found if path and not path.startswith(f"{FOLDER}/")]
            files.sort(key=lambda path: (not language_of(path), -len(posixpath.commonpath([path, beside]))))
            return files[:_MAX_SEARCHED]  # source files first, and of those the nearest

        stamp = self.stamp(beside) if beside and self.exists(beside) else str(_PARSER)
        if stamp:
            stamp = f"{self._head} {stamp} {is_sparse}"
        return list(self.remembered(["mentioning", name, beside], stamp, work))
