"""What tools and templates put in a commit message: trailers, headings, labels and a forge's own subjects."""

import re

from brain.capture.prose import message
from brain.model.words import CJK

# Subjects that a tool wrote. What the commit is about follows in the body.
_TOOLS_SUBJECT = re.compile(
    r"Merge commit from fork|Merge pull request from GHSA-\S+|Squashed commit of the following:|#{1,6} .*"
    r"|Merge (?:remote-tracking )?branch '.*|Auto merge of #\d+ .*|Rollup merge of #\d+ .*"
)
_LOG_HEADER = re.compile(r"commit [0-9a-f]{40}$|(?:Author|Date|Merge): ")
_FIELD = re.compile(r"[ \t]*([A-Za-z][\w.-]*(?: [A-Za-z]+){0,2})[ \t]*[:=][ \t]*(\S.*)?")
# Fields of review tools, whatever their value.
_TOOLS_FIELD = re.compile(
    r"[ \t]*(?:(?:differential revision|(?:reviewed|pulled|blamed?) (?:by|rev)|reviewers?|subscribers|tasks|tags"
    r"|pull request resolved|revert plan|task id|signed off by|session|checkpoint|upstream (?:commit|id))[ \t]*:"
    r"|(?-i:R|CC|TBR|LGTM|BUG|TEST|TESTED)=)",
    re.IGNORECASE,
)
# A tool's signature. A picture may stand before it.
_SIGNATURE = re.compile(
    r"(?:[\U0001f300-\U0001faff] ?\S+(?: \S+)?(?: <\S+>)?|\W*(?:Made|Created|Built) (?:by|with) \S+(?: \S+){0,3}"
    r"|:\w+: [\w-]+: \S+)[ \t]*\Z"
)
_TEST_PLAN = re.compile(r"(?m)^\**(?:Test [Pp]lan|Tests?(?: run)?|Testing|Verification|Validation)\**:.*(?:\n.+)*")
# Fields whose value is part of the lesson.
_TELLING = re.compile(r"trade-?offs?|root[- ]cause|side[- ]effects?|work-?around|why|reason|cause|fix|note", re.I)
_MOST_WORDS = 3  # of a value that is no statement

# The names of a template's sections.
_SECTION = (
    "summary|description|overview|motivation|context|background|problem|issue|solution|modifications?|results?|changes?"
    "|key changes|what changed|what|why|how|details|impact|root cause|cause|fix|the fix|the problem|rationale"
    "|问题(?:描述|分析|背景)?|背景|(?:根本)?原因(?:分析)?|根因|解决方案|方案|修复(?:方案|内容)?|(?:主要)?(?:改动|变更|修改)(?:内容)?"
    "|效果|概要|対応|変更(?:内容|点)|修正内容|문제|원인|배경|수정|변경 ?사항"
)
_NAME = rf"(?![a-z])((?i:{_SECTION}))"  # in lower case, it is more likely the end of a wrapped sentence
# Each takes the line break before it, which is found many times as fast as a `^`.
_HEADINGS = [
    re.compile(rf"\n{pattern}", re.MULTILINE)
    for pattern in (
        rf"[ \t]*+\**+{_NAME}\**[ \t]*[:：]?\**[ \t]*$(?:\n[-=]{{3,}}$)?",  # a name alone on its line
        r"(\w[^\n]{2,60})\n[-=]{3,}$",  # underlined
        r"[ \t]*(?:(?:[-*] +)?#{2,6} *(?=\w)|[-*] +# +)(.{1,40})$",  # also in a list, or without its space
        rf"[ \t]*(?:【(.{{1,20}})】|([{CJK}]{{2,10}})[:：])[ \t]*$",
        rf"#{{1,6}}+ *+{_NAME}:? (?=[A-Z]\S* \S+ \S+ \S+ \S)",  # run together with its section
        rf"(?=[^\n:：]*+[:：])\**+{_NAME}\**[:：](?!:)\** *(?=\S)",  # a label, such as `Summary: ...`
    )
]


def split(text: str) -> tuple[str, str]:
    """A message's subject and body. Where a tool wrote the subject, the body's first sentence stands in for it."""
    subject, body = message.split(text)
    if not _TOOLS_SUBJECT.fullmatch(subject):
        return subject, body
    if subject.startswith("#"):
        body = f"{subject}\n{body}"
    elif subject.startswith("Squashed"):  # git lists the commits as its log does, with their messages indented
        body = "\n".join(line.removeprefix("    ") for line in body.split("\n") if not _LOG_HEADER.match(line))
    said = message.prose(removed(body))
    if not said:
        return "", ""
    first = said[0].text[: message.MAX_SUBJECT]
    return first, body.strip().removeprefix(first)


def removed(body: str) -> str:
    """The body without trailers, and with every heading in the one form that `message.prose` knows."""
    body = _TEST_PLAN.sub("", body)
    body = "\n" + "\n\n".join(map(_without_trailers, body.split("\n\n")))
    for heading in _HEADINGS:
        body = heading.sub(lambda found: f"\n\n## {found[found.lastindex or 0]}\n", body)
    return body[1:]


def _without_trailers(paragraph: str) -> str:
    """A paragraph of nothing but fields is a block of trailers, of which only whole statements are kept."""
    lines = [line for line in paragraph.split("\n") if not (_TOOLS_FIELD.match(line) or _SIGNATURE.match(line))]
    if not all(not line.strip() or _FIELD.fullmatch(line[:500]) or message.is_trailer(line) for line in lines):
        return "\n".join(lines)
    fields = [_FIELD.fullmatch(line[:500]) for line in lines]
    return "\n".join(line for field, line in zip(fields, lines, strict=True) if not (field and _is_trailer(field)))


def _is_trailer(field: re.Match[str]) -> bool:
    key, value = field.groups()
    if not value or _TELLING.fullmatch(key):
        return False
    if not value.isascii() and "<" not in value:  # words cannot be counted in every script
        return False
    return len(value.split()) <= _MOST_WORDS or value.endswith(">") or bool(re.fullmatch(r"[A-Z]\w*(?:-[\w.]+)+", key))
