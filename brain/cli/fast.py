"""A small parser for the everyday reads and `learn`. Importing typer takes longer than a read does.

Anything unusual (help, a mistake) is left to typer. A test holds the two parsers together.
"""

from collections.abc import Callable
from typing import Any

from brain.cli import reads

_AT_MOST_ONE = "revisions"  # the argument that is one word or none; any other is one word or more
# For each command: its function, the name of its arguments, and each option's type.
COMMANDS: dict[str, tuple[Callable[..., None], str | None, dict[str, type]]] = {
    "conversation-start": (
        reads.conversation_start,
        None,
        {
            "--task": str,
            "--path": list,
            "--session": str,
            "--reset": bool,
            "--budget": int,
            "--host": str,
            "--explain": bool,
            "--format": str,
        },
    ),
    "search": (
        reads.search,
        "query",
        {"--kind": str, "--tag": str, "--status": str, "--limit": int, "--all-projects": bool, "--format": str},
    ),
    "check": (
        reads.check,
        "revisions",
        {"--staged": bool, "--strict": bool, "--fail-on-undone": bool, "--format": str},
    ),
    "list": (reads.list_, None, {"--kind": str, "--tag": str, "--status": str, "--limit": int, "--format": str}),
    "show": (reads.show, "ids", {"--format": str}),
    "status": (reads.status, None, {"--format": str}),
    "review": (
        reads.review,
        None,
        {
            "--kind": str,
            "--source": str,
            "--list": bool,
            "--unfold": bool,
            "--dismissed": bool,
            "--all-branches": bool,
            "--polish": bool,
            "--format": str,
        },
    ),
    "learn": (
        reads.learn,
        None,
        {
            **dict.fromkeys(("--since", "--number", "--repo", "--forge", "--format"), str),
            **dict.fromkeys(("--new", "--transcripts", "--pull-requests", "--dry-run", "--explain", "--model"), bool),
            "--path": list,
            "--from": list,
            "--limit": int,
        },
    ),
}
_PARAMETERS = {"--format": "form", "--list": "list_only", "--from": "files"}  # any other has its option's name


def parse(argv: list[str]) -> dict[str, Any] | None:
    """The command's arguments, or None if typer should have it."""
    if not argv or argv[0] not in COMMANDS:
        return None
    _, positional, options = COMMANDS[argv[0]]
    values: dict[str, Any] = {}
    words = iter(argv[1:])
    for word in words:
        option, equals, given = word.partition("=")
        if positional and not word.startswith("-"):
            values.setdefault(positional, []).append(word)
            continue
        kind = options.get(option)
        name = _PARAMETERS.get(option, option[2:].replace("-", "_"))
        if kind is None or (kind is bool and equals):
            return None
        if kind is bool:
            values[name] = True
            continue
        value = given if equals else next(words, None)
        if value is None or (kind is int and not value.isdecimal()):
            return None
        if kind is list:
            values.setdefault(name, []).append(value)
        else:
            values[name] = kind(value)
    if positional == _AT_MOST_ONE:
        if len(values.get(positional, ())) > 1:
            return None
        values[positional] = values.get(positional, [None])[0]
    elif positional and positional not in values:
        return None
    return values if values.get("form", "text") in ("text", "json") else None


def run(argv: list[str]) -> bool:
    """Run the command if this parser can read it. Returns whether it did."""
    values = parse(argv)
    if values is None:
        return False
    command, _, _ = COMMANDS[argv[0]]
    command(**values)
    return True
