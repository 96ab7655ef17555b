"""The parts that brain adds to a host's settings, and the place where they go. `connect.edits` writes them."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pathlib import Path
else:  # Most hooks need no pathlib. In quotes, the name would start Python's compiler, which takes nearly as long.
    Path = Any

PROGRAM = "git-brain"  # the name by which hosts start us. Other tools also install a `brain`.


class JsonServer(NamedTuple):
    """The MCP server, in a JSON file."""

    section: str
    server: dict[str, Any]


class TomlServer(NamedTuple):
    """The MCP server, under `mcp_servers` in a TOML file."""

    server: dict[str, Any]


class JsonHooks(NamedTuple):
    """The hooks, under `hooks` in a JSON file."""

    events: dict[str, Any]  # the item that each event's list gains
    versioned: bool = False  # the file needs `"version": 1`
    user: bool = False  # they are a user's own
    newer: Sequence[str] = ()  # the events that an earlier release did not write
    earlier_matchers: Sequence[str] = ()  # those that it wrote, and that have since been widened


class Steering(NamedTuple):
    """The short rule that tells an agent to use brain, as a marked block in a Markdown file."""

    header: str = ""  # frontmatter for a new file
    within: int | None = None  # the bytes that the host reads of the file
    conditional: bool = False  # other files or settings decide that it goes here, and they may change after set-up


class Plugin(NamedTuple):
    """A whole file of ours, made from one in `hooks/`."""

    template: str
    program: str


Part = JsonServer | TomlServer | JsonHooks | Steering | Plugin
Plan = list[tuple[Path, Part]]


class Site(NamedTuple):
    """Whose settings are meant: a project's, which are committed, or the user's own, which serve every project."""

    root: Path  # the repository's
    user: bool
    program: str = PROGRAM  # how to start brain. A project's settings never hold a path of this machine.

    def pick(self, project: str, user: Path) -> Path:
        return user if self.user else self.root / project

    @property
    def server(self) -> dict[str, Any]:
        return {"command": self.program, "args": ["mcp"]}


def grouped_hooks(command: str, matchers: dict[str, str], timeout: int) -> dict[str, Any]:
    """Hooks in the shape that Claude Code defined. `matchers` has each event, with the tools that it is for."""
    events = {}
    for event, tools in matchers.items():
        hook: dict[str, Any] = {"type": "command", "command": command}
        if event != "SessionEnd":  # its limit is short, and some hosts refuse a longer one
            hook["timeout"] = timeout
        events[event] = {"matcher": tools, "hooks": [hook]} if tools else {"hooks": [hook]}
    return events


def home(default: str, variable: str = "") -> Path:
    """A host's folder in the user's home, unless an environment variable moves it."""
    import pathlib

    return pathlib.Path(os.environ.get(variable) or pathlib.Path.home() / default)
