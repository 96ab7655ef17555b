"""Writing an export into files that may also hold other people's text."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from brain import atomic
from brain.model import marks
from brain.model.encoding import decode, encode, read
from brain.model.errors import BrainError


@dataclass(frozen=True)
class Output:
    text: str  # empty, to take our block out
    header: str = ""  # frontmatter, written only with a new file


def has_block(file: Path, name: str) -> bool:
    with suppress(BrainError, OSError):
        return file.is_file() and f"<!-- brain:begin {name} " in decode(file.read_bytes(), file.name)
    return False


def first_mark(file: Path, name: str) -> str:
    """The line that opens our block, if the file has one."""
    with suppress(BrainError, OSError):
        found = file.is_file() and marks.find(decode(file.read_bytes(), file.name), name)
        return found[0].partition("\n")[0] if found else ""
    return ""


def has_other_text(file: Path) -> bool:
    with suppress(BrainError, OSError):
        return file.is_file() and bool(marks.blanked(decode(file.read_bytes(), file.name)).strip())
    return False


def merged(old: bytes | None, shown: str, name: str, output: Output, how: str = "") -> bytes | None:
    """The file's bytes with our block added, replaced or removed, in its own encoding and line ends.

    A block that a formatter has only laid out anew is left as it is. Returns None if the file should not exist, because
    nothing but frontmatter would be left.
    """
    block = marks.block(name, _code_kept(output.text), how or export_hint(name)) if output.text else ""
    if not old:
        return (output.header + block).encode() if block else old
    text, encoding = read(old, shown)
    if marks.unbalanced(text, name):
        raise BrainError(f"{shown} has a broken pair of `brain:begin` and `brain:end` lines.", "Mend or remove them.")
    end = "\r\n" if "\r\n" in text else "\n"
    if found := marks.find(text, name):
        if block and _says_the_same(found[0], block):
            return old
        before, after = text[: found.start()], text[found.end() :]
        if not block and not after and before.endswith(end * 2):
            before = before.removesuffix(end)
        if not block and re.fullmatch(r"(?s)(?:---\r?\n.*?\n---)?\s*", before + after) and "\n---" not in after:
            return None
    else:
        before, after = text, ""
        if block:  # it goes at the end, after an empty line
            before += end if text.endswith("\n") else end * 2
    return encode((before + block.replace("\n", end) + after), encoding, shown)


def export_hint(name: str) -> str:
    return f"run `brain export --to {name}`"


def _code_kept(text: str) -> str:
    """Ask Prettier to leave a text alone if it has code of a named language, which Prettier would rewrite."""
    if not re.search(r"(?:```|~~~) *\w", text):
        return text
    return f"<!-- prettier-ignore-start -->\n{text}\n\n<!-- prettier-ignore-end -->"


def _says_the_same(old: str, new: str) -> bool:
    """Compare two blocks, without the hints in their first lines."""
    old, new = old.partition("\n")[2], new.partition("\n")[2]
    if old == new:
        return True
    from brain.model import markdown  # only a block that has changed needs the parser

    return markdown.same(old, new)


def put(file: Path, data: bytes | None, staging: Path) -> None:
    """Write a file, or remove it if `data` is None."""
    if data is not None:
        atomic.write(file, data, staging=staging)
        return
    file.unlink(missing_ok=True)
