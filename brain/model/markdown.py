"""Putting people's text into a Markdown file so that it stays text, and telling whether two files say the same."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_KEPT = r"(?<!`)(?P<ticks>`++)(?s:.+?)(?<!`)(?P=ticks)(?!`)|<https?://[^\s<>]+>|\bhttps?://[^\s<>`]+"
_WORD = r"<[A-Za-z/!][^<>`\n]{0,200}>"  # a tag counts as part of one word, though it has spaces
_PIECE = re.compile(rf"(?P<kept>{_KEPT})|(?P<stray>\\?`+)|(?:(?!<?https?://\w)(?:{_WORD}|[^\s`\\]|\\(?!`)))+")
# Code that Markdown would swallow or restyle: `Result<T>`, `&amp;`, `__init__`, `a*b`, `*.py`, `f[0](x)`, `\.`.
# A host loads the file that `@path` or `#[[file:path]]` names.
_CODE = re.compile(
    r"<[A-Za-z/!?]|&#?\w+;|(?<![^\W_])__[a-z\d_]+__|\w\*+\w|\*/|/\*|^\*\.\w|\w\[[^\[\]]*\]\(|\\[!-/:-@\[-`{-~]"
    r"|(?<!\w)@[\w~./-]*\w|#\[\["
)
# A title is not Markdown, so there all emphasis and links are text too, as is a `#` that would close a heading.
_MARKUP = re.compile(rf"{_CODE.pattern}|\S\*|\*\S|(?<![^\W_])_|_(?![^\W_])|~\S|\]\(|^#+$")
_LOCAL_LINK = re.compile(
    rf"{_KEPT}|(?<![\w\]])(?P<text>\[[^\[\]]+\]\()(?!<?(?:\w+:|/))"
    r"""(?P<target><[^<>\n]+>|(?:[^()\s]|\([^()\s]*\))++)(?=\)|\s+["'])"""
)
_PLAIN_TARGET = re.compile(r"(?<=\]\()[\w./%#@-]+")
_OPENS_A_BLOCK = re.compile(r"(?:\d{1,9}(?=[.)](?: |$))|(?=[-+*](?:[- *]|$)|>|#{1,6}(?: |$)|\[[^\]]*\]:|\[[ xX]\] ))")


def title(text: str) -> str:
    """One line of plain text, in which only backticks are markup."""
    text = _protected(text, _MARKUP)
    opening = _OPENS_A_BLOCK.match(text)
    return f"{opening[0]}\\{text[opening.end() :]}" if opening else text


def link_text(text: str) -> str:
    """A title as the text of a link, which a bracket would end."""
    return re.sub(rf"(?P<kept>{_KEPT}|\\.)|[\[\]]", lambda found: found["kept"] or f"\\{found[0]}", title(text))


def code(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def body(text: str, below: int, *, relink: Callable[[str], str] | None = None) -> str:
    """An entry's body, which may be Markdown or a commit's plain words, made fit to stand among others.

    Its lists, emphasis and code are kept, an open fence is closed, and its headings go under one of level `below`.
    `relink` gives each relative link the target that it needs in the new file.
    """
    lines = text.split("\n")
    tokens = _block_parser().parse(text)
    for token in tokens:
        if token.type in ("paragraph_open", "heading_open", "tr_open") and token.map:
            first, end = token.map
            prose = "\n".join(lines[first:end])
            if relink:
                prose = _relinked(prose, relink)
            prose = _protected(prose, _CODE, in_body=True)
            lines[first:end] = re.sub(r"^([\s>*+-]*)(?=\[[^\]]*\]:)", r"\1\\", prose).split("\n")
    for token in reversed(tokens):
        if token.type == "heading_open" and token.map and not token.level:
            first, end = token.map
            words = " ".join(lines[first : end - 1]) or lines[first].lstrip().lstrip("#")
            lines[first:end] = [f"{'#' * min(max(int(token.tag[1]), below + 1), 6)} {words.strip()}"]
    if tokens and tokens[-1].type == "fence" and _block_parser().parse(f"{text}\n\nend")[-1].type == "fence":
        lines.append(tokens[-1].markup)
    return "\n".join(lines)


def _relinked(prose: str, relink: Callable[[str], str]) -> str:
    def moved(found: re.Match[str]) -> str:
        if not found["target"]:
            return found[0]
        return found["text"] + relink(found["target"].strip("<>")).replace(" ", "%20")

    return _LOCAL_LINK.sub(moved, prose)


def opens_with_prose(text: str) -> bool:
    return [token.type for token in _block_parser().parse(text)[:1]] == ["paragraph_open"]


def _protected(text: str, markup: re.Pattern[str], *, in_body: bool = False) -> str:
    """Put each word that has `markup` between backticks. Unlike backslashes, those leave it whole for an agent too."""

    def protect(piece: re.Match[str]) -> str:
        if piece["stray"]:
            return "\\`" * piece[0].count("`")
        if piece["kept"] or not markup.search(_PLAIN_TARGET.sub("", piece[0])):
            return piece[0]
        before, word, after = _edges(piece[0], in_body)
        if not markup.search(word):
            return piece[0]
        # Two code spans that touch would read as one.
        if not before and text.endswith("`", 0, piece.start()):
            before = " "
        if not after and text.startswith("`", piece.end()):
            after = " "
        return f"{before}`{word}`{after}"

    return _PIECE.sub(protect, text)


def _edges(piece: str, in_body: bool) -> tuple[str, str, str]:
    """Split the punctuation around a word from it, and in a body also the stars that make it bold."""
    word = piece.lstrip("(\"'")
    if in_body and not word.startswith("**/"):
        word = word.removeprefix("**")
    start = len(piece) - len(word)
    word = word.rstrip(".,:!?\"'")
    if in_body and not word.endswith("/**"):
        word = word.removesuffix("**")
    if word.count(")") > word.count("("):
        word = word.removesuffix(")")
    if word.endswith("\\"):  # what follows is escaped, and belongs to the word
        word = piece[start : start + len(word) + 1]
    return piece[:start], word, piece[start + len(word) :]


def same(one: str, other: str) -> bool:
    """Whether two texts differ only as a formatter would make them: in spacing, wrapping, bullets and escapes."""
    return one == other or _normal_form(one) == _normal_form(other)


def _normal_form(text: str) -> str:
    spaced = " ".join("".join(_meaning(_whole_parser().parse(text))).split())
    # Wrapping may break a line beside any Chinese or Japanese character, and beside markup.
    return re.sub(r" ?([\0\u2e80-\uffef]) ?", r"\1", spaced)


def _meaning(tokens: "list[Token]") -> Iterator[str]:
    for token in tokens:
        if token.type == "inline":
            yield from _meaning(token.children or [])
        elif token.type == "text":
            yield token.content
        elif token.type == "softbreak":
            yield " "
        elif token.type == "code_inline":
            yield f"\0`{token.content}\0"
        elif token.type in ("fence", "code_block"):
            yield f"\0```{[line.rstrip().encode().hex() for line in token.content.strip().splitlines()]}\0"
        elif not token.content.startswith("<!-- prettier-ignore"):
            yield f"\0{token.type} {token.attrs.get('href') or token.attrs.get('src')} {token.content.strip()}\0"


@cache
def _block_parser() -> "MarkdownIt":
    """With HTML and link definitions off, their lines are read as the paragraphs that an entry means them to be."""
    from markdown_it import MarkdownIt  # slow to import, and `status` loads this module where nothing is exported

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["reference", "inline"])


@cache
def _whole_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
