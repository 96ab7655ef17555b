"""The prose of a commit message: its sentences, unwrapped, without trailers, checklists, code or logs."""

import re

from brain.model.words import CJK

BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")

_TRAILER = re.compile(
    r"\s*(?:[\w-]+-(?:by|to|id|url|on|in|with|from|session)|cc|bug|refs?|link|see[- ]also|fixes|closes|resolves)\s*:"
    r"|\s*(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see|related to|part of)\s+(?:[\w./-]*#\d+|https?://\S+)[\s,.\d#]*$"
    r"|\s*\(cherry picked from |\W*generated with |\s*This reverts commit [0-9a-f]+\.?\s*$",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(r"\s*(?:[-*+]\s+\[[ xX]\]|#{1,6} |\||[$>] |[-=_*]{3,}\s*$|https?://\S+\s*$|\[\d+\]:? )")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)(?<!\.\.\.)\s+|(?<=[。！？])")


def is_trailer(line: str) -> bool:
    return bool(_TRAILER.match(line))


def unwrap(lines: list[str]) -> str:
    """One paragraph from wrapped lines. List items keep their lines, and unspaced scripts gain no spaces."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        unspaced = not text.isascii() and re.fullmatch(f"[{CJK}，。、][{CJK}]", text[-1:] + line[0])
        text += ("" if not text or unspaced else "\n" if BULLET.match(line) else " ") + line
    return text


def paragraphs(body: str) -> list[str]:
    """Each paragraph and list item of prose, on one line."""
    body = re.sub(r"(?ms)^\s*(```|~~~).*?(?:^\s*\1\s*$|\Z)|<!--.*?-->", "", body)
    blocks: list[list[str]] = [[]]
    in_item = False
    for line in body.split("\n"):
        indented = line.startswith(("    ", "\t")) and not in_item and not BULLET.match(line)
        if not line.strip() or indented or is_trailer(line) or _NOT_PROSE.match(line):
            blocks.append([])
            in_item = False
        elif bullet := BULLET.match(line):
            blocks.append([line[bullet.end() :]])
            in_item = True
        else:
            blocks[-1].append(line)
    return [unwrap(block) for block in blocks if block]


def sentences(paragraph: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(paragraph) if sentence.strip()]


def bare_subject(subject: str) -> str:
    """A subject without its conventional-commit type and pull-request number."""
    types = "feat|fix|chore|docs|refactor|perf|test|build|ci|style"
    subject = re.sub(rf"^(?:{types})(?:\([^)]*\))?!?:\s*", "", subject, flags=re.IGNORECASE)
    return re.sub(r"(?:\s*\(#\d+\))+$", "", subject).strip() or subject
