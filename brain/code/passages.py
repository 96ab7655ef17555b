"""What a file says in words: its comments, docstrings, test names and messages, or all of it if it is a document.

This goes by how lines look and not by a grammar, so that it reads any language, and build and CI files too.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST = 600  # characters; a longer paragraph is cut, or it would share some words with every lesson
_MINIFIED = 2000  # a longer line was not written for people

_DOCUMENT = re.compile(
    r"\.(?:md|mdx|mdc|markdown|rst|adoc|asciidoc|org|pod|rdoc|texi|[1-9])$|(?<!CMakeLists)\.txt$"
    r"|(?:^|/)(?:README|CHANGES|CHANGELOG|NEWS|HISTORY|HACKING|NOTES|\d*-?RELEASE-?NOTES)$",
    re.IGNORECASE,
)
CHANGE_LOG = re.compile(r"change(?:s|log)|news|history|release-?notes", re.IGNORECASE)
# A comment on a line of its own. `#include`, `#[derive]`, `*pointer` and `--flag` are not.
_LINE_COMMENT = re.compile(r"(?://[/!]?|#+[:']?(?=\s|$)|--(?=\s|$)|;;+|%+(?=\s)|dnl\b|REM\b)(.*)")
_BLOCKS = {"/*": "*/", '"""': '"""', "'''": "'''", "<!--": "-->", "{-": "-}", "(*": "*)", "<#": "#>", "=begin": "=end"}
_OPENS_BLOCK = re.compile(r"""(?:r|@(?:module)?doc )?(/\*|\"\"\"|'''|<!--|\{- |\(\* |<#|=begin)(.*)""")
# A quick test that spares most lines the others. It is quick because each choice starts with a plain character.
_FOUR_WORDS = r"\S++ \S++ \S++ \S"
_MAY_HAVE_WORDS = re.compile(
    rf""""{_FOUR_WORDS}|'{_FOUR_WORDS}|`{_FOUR_WORDS}|#|/[/*]|Test|test|TEST|fn |void """
    + r"""|\"\"\"|\'\'\'|--|;;|%|dnl|REM|\{- |\(\* |=begin"""
)
# Words beside code: a comment after it, a string of four words or more, or a test's name.
_BESIDE_CODE = re.compile(
    r"""\s(?://|\#|/\*)\s(.{12,}?)(?:\*/|$)"""
    r"""|"([^"\s]+(?:\ [^"\s]+){3,})\ ?"|(?<!\w)'([^'\s]+(?:\ [^'\s]+){3,})'|`(\w[^`\s]*(?:\ [^`\s]+){3,})`"""
    r"""|^test\ \{(.+?)\}|\b(?:def|func|function|sub)\ +([Tt]est\w{12,})"""
    r"""|\b(?:fn|void)\ ([a-z]+(?:_[a-z0-9]+){3,}|(?:test|should)\w{12,})\(\)|\bTEST\w*\(\w+,\ *(\w{12,})\)"""
)
_LIST_ITEM = re.compile(r"(?:[-*+]|\d+[.)]|#+)\s")


class Passage(NamedTuple):
    line: int  # the number of its first line
    lines: list[str]  # its words, without comment marks

    @property
    def text(self) -> str:
        return " ".join(self.lines)


def is_document(path: str) -> bool:
    return bool(_DOCUMENT.search(path))


def is_change_log(path: str) -> bool:
    return bool(CHANGE_LOG.match(path, path.rfind("/") + 1)) and is_document(path)


def of(path: str, text: str) -> list[Passage]:
    """A file's passages in order. Each is a paragraph, an item of a list, a name or a message."""
    found: list[Passage] = []
    last, length = -1, 0
    document = is_document(path)
    for number, said in (_in_document if document else _in_code)(text.split("\n")):
        if not said:
            continue
        if number == last + 1 and length < _LONGEST and not (document and _LIST_ITEM.match(said)):
            found[-1].lines.append(said)
            length += len(said)
        else:
            found.append(Passage(number, [said]))
            length = len(said)
        last = number
    return found


def _in_document(lines: list[str]) -> Iterator[tuple[int, str]]:
    return ((number, line.strip()) for number, line in enumerate(lines, 1) if len(line) < _MINIFIED)


def _in_code(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The words on each line of code that has any."""
    closer = ""  # what ends the comment or docstring that we are in
    in_string = False  # a string of several lines that is no docstring holds data, such as a test's input
    # Most lines of a long file repeat an earlier one, and few have words.
    worded = set(filter(_MAY_HAVE_WORDS.search, set(lines)))
    for number, written in enumerate(lines, 1):
        if not (closer or written in worded) or len(written) >= _MINIFIED:
            continue
        line = written.strip()
        if in_string:
            in_string = line.count('"""') % 2 == 0
            continue
        if not closer and (opened := _OPENS_BLOCK.match(line)):
            closer, line = _BLOCKS[opened[1].strip()], opened[2]
        if closer:
            said, closed, _ = line.partition(closer)
            if closed:
                closer = ""
            yield number, said.strip("*! \t")
        elif comment := _LINE_COMMENT.match(line):
            yield number, comment[1].strip()
        elif line.count('"""') % 2:
            in_string = True
        elif beside := _BESIDE_CODE.search(line):
            yield number, beside[beside.lastindex or 0].strip()
        else:
            worded.discard(written)
