"""The description of an agent host, which each host's file fills in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from brain.hosts.site import Plan, Site

if TYPE_CHECKING:
    from pathlib import Path

# What a hook's event means to brain. At `guard` a tool is about to run and can be refused, but the model is shown
# nothing that the hook says. At `before tool` both are possible.
Moment = Literal["start", "prompt", "guard", "before tool", "after tool", "compact", "end"]
Reply = dict[str, Any] | str  # what a hook prints: JSON, or plain text. An empty text prints nothing.
Speaker = Literal["person", "agent"]
Row = dict[str, Any]  # of a transcript

# How a tool call names its files: in one of these arguments, or in the headings of a patch.
PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file")
PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"


class RuleFiles(NamedTuple):
    """The files from which a host takes its instructions. Patterns are regular expressions, searched in a path."""

    # The files that the host loads by itself, besides `main`. brain neither serves nor exports these to it.
    loads: str = "(?!)"
    names: str = ""  # the names of rule files that apply to the folder that they stand in
    elsewhere: str = ""  # rule files in the host's own folders, whose frontmatter says where they apply
    own_folder: str = ""  # one of `names` in this folder applies to the folder above
    main: Sequence[str] = ()  # the files that it starts from, in any folder. A link from one is followed.
    fallback: str = ""  # a file name that it reads only where `main` is missing
    one_a_folder: bool = False  # it loads only the first of `main` that a folder has
    import_hops: int = 0  # `@path` in a main file loads that file too, and so on for this many steps
    skips: Sequence[str] = ()  # globs of absolute paths that it does not load after all
    most_of_all: int | None = None  # the bytes that it reads of all main files, from the root to the working folder
    most_of_each: tuple[str, int] | None = None  # some files, and the bytes that it reads of each
    # Given a repository's root and these defaults, what holds there, where the host's own settings may change them.
    as_configured: Callable[["Path", "RuleFiles"], "RuleFiles"] = lambda _root, rules: rules
    # Where it is set, only these files, and those between the root and the working folder, reach the model.
    # The host merely lists the others, or skips them.
    surely_in_context: Sequence[str] | None = None
    may_be_on_request: str = ""  # the files that it loads only when asked, unless they are scoped or always on
    # The rest is about frontmatter. Keys and values are in lower case.
    glob_keys: Sequence[str] = ()
    on_request_when: Mapping[str, Sequence[str]] = {}  # the file is loaded only when a person or the model asks
    needs_globs_when: Mapping[str, Sequence[str]] = {}  # the same, unless a glob matches
    ignores_globs_when: Mapping[str, Sequence[str]] = {}

    def at(self, root: "Path") -> "RuleFiles":
        return self.as_configured(root, self)


class Export(NamedTuple):
    """How `brain export` writes entries as the host's own rule files."""

    target: str  # the word after `--to`
    main: str  # the file for what applies everywhere
    main_header: str = ""
    # The name of a file for what applies to some paths, with `{}` for what tells those files apart.
    # Without one, such entries go into a `main` in their own folder.
    scoped: str = ""
    scoped_header: Callable[[list[str]], str] = lambda _globs: ""
    most_bytes: int | None = None  # that the host reads of `main`
    # Given a name and a description, the header of a `scoped` file that is loaded when the model asks for it.
    on_request_header: Callable[[str, str], str] | None = None


def context_reply(event: str, _moment: Moment | None, context: str) -> Reply:
    """The reply that Claude Code defined, and that most hosts accept."""
    if not context:
        return ""
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": context}}


def permission_denial(event: str, reason: str) -> dict[str, Any]:
    """Claude Code's way to refuse a tool call."""
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": event, **decision}}


class Hooks(NamedTuple):
    """What a host sends to `brain hook`, and how it wants to be answered."""

    events: Mapping[str, Moment] = {}
    reply: Callable[[str, Moment | None, str], Reply] = context_reply
    denial: Callable[[str, str], Reply] = permission_denial
    # Some hosts also run the hooks in another host's settings: that host, and a field that only this one sends.
    runs_hooks_of: tuple[str, str] | None = None
    runs_git_hooks: bool = True  # whether git runs its own hooks for a commit that is made in the host's shell
    before_prompt_ends: str = ""  # ends what the host itself puts before the person's words in a prompt
    first_offset: int = 1  # the `offset` by which its tool for reading means a file's first line


class Said(NamedTuple):
    """A message in a transcript."""

    speaker: Speaker
    content: Any  # a text, or a list of blocks
    refuses: str | None = None  # the id of the tool call that the person refused with these words
    withdrawn: bool = False  # the person has taken this earlier message back, before the agent saw it


class Called(NamedTuple):
    """A tool call in a transcript."""

    id: str
    arguments: Any


Happenings = Iterator[tuple[Row, Said | Called]]  # in order, each with the row that records it


class Transcripts(NamedTuple):
    """Where a host keeps its conversations, and how to read them. Most are files of one JSON object a row.

    One that is in a database is named as if the database were a folder: `opencode.db/SESSION`.
    """

    files: Callable[[list["Path"]], Iterable["Path"]]  # those that may have run in one of these worktrees
    recognises: Callable[[Row], bool]  # whether a row is one that only this host writes
    read: Callable[[Iterable[Row]], Happenings]
    folder: Callable[[Row], Any] | None = None  # the working folder, from a row that names it
    session: Callable[[Row], Any] = lambda _row: None  # the id that hooks are given, from a row that names it
    named_after: Callable[["Path", list["Path"]], bool] = lambda _file, _roots: False  # decides where no row names one
    of_session: Callable[[str], "Path | None"] = lambda _session: None  # for a host that gives its hooks no path
    rows: Callable[["Path"], Iterable[Row] | None] = lambda _file: None  # of one that is not kept as a file of rows
    changed: Callable[["Path"], float] = lambda file: file.stat().st_mtime


class ModelCommand(NamedTuple):
    """A host run as a bare model: with the user's login and model, but no tools, hooks or saved session."""

    argv: list[str]  # it reads the prompt on standard input
    variables: Mapping[str, str] = {}
    mention: str = ""  # matches the sign by which a prompt makes the host itself attach a file


class Host(NamedTuple):
    """Every hook loads these classes, so they are named tuples: a dataclass takes five times as long to define."""

    key: str  # as in `--agent`
    name: str  # as messages call it
    program: str  # finding this on PATH shows that the host is in use
    signs: Sequence[str]  # and so does finding one of these in the repository
    settings: Callable[[Site], Plan]  # what `brain setup` adds to which of its files
    rule_files: RuleFiles
    other_names: Sequence[str] = ()  # parts of what people and MCP clients also call it
    project_advice: str = ""  # what is left to do after the project's settings were changed
    user_advice: str = ""  # the same for the user's own settings
    export: Export | None = None
    hooks: Hooks = Hooks()
    transcripts: Transcripts | None = None
    # Given an empty folder to run in, and a way to read what a command prints there, how to run it as a bare model.
    model_command: Callable[["Path", Callable[[list[str]], str]], ModelCommand] | None = None


def inner(value: Any, *keys: str) -> Any:
    """A value deep in JSON whose shape we cannot rely on, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: Any) -> list[Row]:
    """The objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts(content: Any) -> list[str]:
    """The texts of a message, which is a string or a list of blocks."""
    if isinstance(content, str):
        return [content]
    spoken = [block for block in objects(content) if str(block.get("type", "text")).lower() == "text"]
    return [block["text"] for block in spoken if isinstance(block.get("text"), str) and not block.get("thought")]
