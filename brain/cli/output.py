"""Printing. All text passes through here, so that nothing in it can act on the terminal."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from brain.model.errors import BrainError
from brain.model.text import HIDDEN, hides_nothing, printable, repair

T = TypeVar("T")

PROBLEMS_SHOWN = 5


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def warn(*lines: str) -> None:
    sys.stdout.flush()
    for line in lines:
        print(printable(f"brain: {line}"), file=sys.stderr)


def _fields(result: Any) -> Any:
    return result.to_json() if hasattr(result, "to_json") else vars(result)


def print_json(value: object) -> None:
    """Print readable JSON. Only the characters that could hide text, or act on a terminal, are escaped."""
    text = json.dumps(value, ensure_ascii=False, default=_fields)
    if not hides_nothing(text):
        text = re.sub(HIDDEN, lambda hidden: json.dumps(hidden[0])[1:-1].replace("\x7f", "\\u007f"), repair(text))
    print(text)


def report(result: T, form: str, view: Callable[[T], Iterable[str]]) -> None:
    """Print a result as one JSON object or as text. Its warnings and broken files go to standard error."""
    if form == "json":
        print_json(result)
    else:
        say(*view(result))
    problems: list[Any] = getattr(result, "problems", [])
    warn(*getattr(result, "warnings", []), *(f"skipped {problem}" for problem in problems[:PROBLEMS_SHOWN]))
    if len(problems) > PROBLEMS_SHOWN:
        warn(f"and {len(problems) - PROBLEMS_SHOWN} more; `--format json` lists them all")


def fail(error: BrainError, *, as_json: bool) -> None:
    if as_json:
        print_json({"error": error.message, "hint": error.hint})
    warn(str(error))


def at_terminal() -> bool:
    """Whether there is a person to ask."""
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
