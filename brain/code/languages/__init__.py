"""The languages that brain parses. Each is a file here that defines `LANGUAGE`, and a row in `TABLE`.

`language.py` lists what such a file can say. The files are loaded when a language is first asked for, which a read
that finds its answers in a cache never does.
"""

import posixpath
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain.code.languages.language import Language

TABLE = (
    "python",
    "javascript",  # and TypeScript
    "rust",
    "go",
    "java",
    "c",  # and C++
    "ruby",
    "php",
    "csharp",
)

# The caches keep this beside what they learned by parsing, and parse again when it differs. A new row changes it.
# Raise the number when a language that is already here comes to be read differently.
PARSER_VERSION = f"2 {' '.join(TABLE)}"

MAX_BYTES = 2_000_000  # of a source file that is read


def all_languages() -> list["Language"]:
    return [import_module(f"{__name__}.{name}").LANGUAGE for name in TABLE]


@cache
def _by_suffix() -> dict[str, "Language"]:
    return {suffix: language for language in all_languages() for suffix in language.suffixes}


def language_of(path: str) -> "Language | None":
    return _by_suffix().get(posixpath.splitext(path)[1].lower())
