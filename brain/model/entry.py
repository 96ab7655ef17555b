"""An entry: one approved piece of knowledge."""

import re
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, Literal, get_args

from brain.model.dates import today
from brain.model.errors import UsageError

Kind = Literal["decision", "gotcha", "convention", "pattern", "note", "guide", "term", "plan", "preference"]
Status = Literal["active", "superseded", "retired"]
Importance = Literal["low", "medium", "high"]
Scope = Literal["repo", "clone", "user"]

KINDS: tuple[Kind, ...] = get_args(Kind)
STATUSES: tuple[Status, ...] = get_args(Status)
SCOPES: tuple[Scope, ...] = get_args(Scope)  # an id in an earlier scope hides the same id in a later one
STATES = {"decision": ("proposed", "accepted", "rejected"), "gotcha": ("open", "fixed")}

PLAN_STATES = ("todo", "started", "deferred", "memo", "done", "dropped")  # a file may hold any other, too
FORMAT_VERSION = 1


# Metadata for the fields of `Entry`. The tuples that follow the class are derived from it.
_EDITABLE = {"editable": True}  # people and agents may set it; brain sets the others
_DATE = {"date": True}  # YYYY-MM-DD
_OUTSIDE = {"outside": True}  # it is not in the frontmatter, but comes from the file's place or content
_WORKED_OUT = {"outside": True, "worked out": True}  # it is computed when the entry is read, and never stored


class Alert(str):
    """A flag that asks for attention. It reads as its text, and `kind` is for code that acts on it."""

    kind: Literal["overdue", "idle", "blocked"]

    @classmethod
    def of(cls, kind: Literal["overdue", "idle", "blocked"], detail: str) -> "Alert":
        alert = cls(f"{kind} {detail}")
        alert.kind = kind
        return alert


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One entry. Each field is declared only here, in the order in which a file lists them."""

    id: str = ""
    title: str = field(metadata=_EDITABLE)
    status: Status = field(default="active", metadata=_EDITABLE)
    state: str | None = field(default=None, metadata=_EDITABLE)
    label: str | None = field(default=None, metadata=_EDITABLE)
    importance: Importance = field(default="medium", metadata=_EDITABLE)
    always: bool = field(default=False, metadata=_EDITABLE)
    paths: list[str] = field(default_factory=list, metadata=_EDITABLE)
    symbols: list[str] = field(default_factory=list, metadata=_EDITABLE)
    anchors: dict[str, str] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list, metadata=_EDITABLE)
    triggers: list[str] = field(default_factory=list, metadata=_EDITABLE)
    aliases: list[str] = field(default_factory=list, metadata=_EDITABLE)
    order: int | None = field(default=None, metadata=_EDITABLE)
    target: str | None = field(default=None, metadata=_EDITABLE)
    stance: str | None = field(default=None, metadata=_EDITABLE)
    urgent: bool = field(default=False, metadata=_EDITABLE)
    due: str | None = field(default=None, metadata=_EDITABLE | _DATE)
    links: dict[str, list[str]] = field(default_factory=dict, metadata=_EDITABLE)
    expires: str | None = field(default=None, metadata=_EDITABLE | _DATE)
    # `forbid` is a pattern that no new line may match. `requires` is a path that must change too.
    # `command` lists the shell commands that agents may not run.
    check: dict[str, str] = field(default_factory=dict, metadata=_EDITABLE)
    created: str | None = field(default=None, metadata=_DATE)
    source: dict[str, str] = field(default_factory=dict)
    imprint: dict[str, str] = field(default_factory=dict)  # by path, hashes of the lines that its commit changed
    # When a plan last moved. The file's own time will not do, as a checkout resets it.
    updated: str | None = field(default=None, metadata=_DATE)
    why_changed: str | None = None  # the reason given for retiring or dropping it, or for what it supersedes

    kind: Kind = field(default="note", metadata=_OUTSIDE | _EDITABLE)
    body: str = field(default="", metadata=_OUTSIDE | _EDITABLE)
    scope: Scope = field(default="repo", metadata=_OUTSIDE)
    file: str = field(default="", metadata=_OUTSIDE)  # below the scope's folder
    digest: str = field(default="", metadata=_OUTSIDE)  # of the file, whatever its line ends

    stale: str = field(default="", metadata=_WORKED_OUT)  # why it may be out of date
    flags: list[str] = field(default_factory=list, metadata=_WORKED_OUT)  # of a plan: its alerts, and its steps
    backlinks: dict[str, list[str]] = field(default_factory=dict, metadata=_WORKED_OUT)  # others' links to it
    project: str = field(default="", metadata=_WORKED_OUT)  # its repository's folder, where several are read together

    @property
    def key(self) -> str:
        """The id as it is compared."""
        return self.id.casefold()

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}"

    @property
    def sort(self) -> str:
        """Its state and kind as a reader sees them, such as "accepted decision" or "open bug"."""
        said = f"{self.state} {self.kind}" if self.state and self.state != "todo" else self.kind
        return {"rejected decision": "ruled out", "open gotcha": "open bug"}.get(said, said)

    @property
    def alert(self) -> str:
        """The kind of a plan's first alert, if it has one."""
        return next((flag.kind for flag in self.flags if isinstance(flag, Alert)), "")

    @property
    def imported(self) -> bool:
        """Whether it was imported from a rule file, an ADR or another document, and is kept in step with it."""
        return "rule" in self.source and "file" in self.source

    @property
    def detail(self) -> str:
        """The body, less an opening sentence that the title has already said."""
        return _detail(self.title, self.body)

    @property
    def all_links(self) -> dict[str, list[str]]:
        """Its own links together with other entries' links to it, by relation."""
        both = self.links | self.backlinks
        return {name: list(dict.fromkeys([*self.links.get(name, []), *self.backlinks.get(name, [])])) for name in both}

    @property
    def supersedes(self) -> list[str]:
        """The ids of the entries that it replaces. A retired, proposed or rejected entry replaces nothing."""
        in_force = self.status != "retired" and self.state not in ("proposed", "rejected")
        return self.links.get("supersedes", []) if in_force else []

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires < today()

    def to_json(self) -> dict[str, Any]:
        first = {"id": self.id, "kind": self.kind, "title": self.title, "body": self.body}
        return first | {name: value for name, value in vars(self).items() if name not in ("digest", "imprint")}


@lru_cache(maxsize=16)  # an entry is worded several times as it is fitted into a budget
def _detail(title: str, body: str) -> str:
    opening = re.match(r"(?s)(.{12,200}?)(?:[.!:：。]\**(?:\s+|$)|\n+|(?<=。))", body)
    if not opening:
        return body
    sentence = opening[1].replace("**", "")
    return body[opening.end() :] if sentence and title.endswith(sentence) else body


def _fields_that_are(what: str) -> tuple[str, ...]:
    return tuple(one.name for one in fields(Entry) if what in one.metadata)


EDITABLE = _fields_that_are("editable")
DATES = _fields_that_are("date")
WORKED_OUT = _fields_that_are("worked out")
LISTS = tuple(one.name for one in fields(Entry) if one.name in EDITABLE and one.default_factory is list)
NOT_IN_FRONTMATTER = _fields_that_are("outside")


@dataclass(frozen=True)
class Problem:
    """A file that could not be used, and why."""

    file: str
    reason: str

    def __str__(self) -> str:
        return f"{self.file}: {self.reason}"


def kind_named(name: str) -> Kind:
    """The kind for a word that a user typed: any case, singular or plural."""
    word = name.strip().lower().removesuffix("s")
    for kind in KINDS:
        if kind == word:
            return kind
    raise UsageError(f"There is no kind called {name!r}.", f"The kinds are {', '.join(KINDS)}.")


def scope_named(name: str) -> Scope:
    for scope in SCOPES:
        if scope == name.strip().lower():
            return scope
    raise UsageError(f"There is no scope called {name!r}.", f"Use {', '.join(SCOPES)}.")


def guide_order(entry: Entry) -> tuple[bool, int, str]:
    """A sort key that puts entries in their `order`, and those without one last."""
    return entry.order is None, entry.order or 0, entry.key


def describe_source(source: dict[str, str]) -> str:
    """A `source` in words, such as "src/pool.py:3-5 in commit 1a2b3c4d5e". An imported rule names no commit."""
    if "url" in source and "file" not in source:
        return f"commit {source['commit'][:10]} of {source['url']}" if "commit" in source else source["url"]
    file = source.get("file", "")
    if "lines" in source:
        file += f":{source['lines']}"
    if "commit" in source and "rule" not in source:
        commit = f"commit {source['commit'][:10]}"
        return f"{file} in {commit}" if file else commit
    return file or source.get("via", "")


def line_range(first: int, last: int) -> str:
    return f"{first}-{last}" if last > first else str(first)


def differences(old: Entry, new: Entry) -> list[str]:
    """The names of the fields that differ between two versions of an entry, apart from bookkeeping."""
    silent = ("scope", "file", "digest", "imprint", "updated", "why_changed", *WORKED_OUT)
    return [name for name, value in vars(new).items() if value != getattr(old, name) and name not in silent]
