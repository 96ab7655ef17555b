"""A commit message's body as whole statements.

`message.prose` leaves out code and logs, and splits at lists, which can leave the halves of a sentence behind. Here
those are joined, finished or dropped.
"""

import re
from dataclasses import replace
from functools import lru_cache

from brain.capture.prose import boilerplate, message
from brain.capture.prose.message import Sentence

_MAX_BODY = 30_000  # characters; the scorer reads fewer sentences than these hold
_MAX_JOINED = 320  # characters of a sentence that has been joined with its list
_WRAPPED = 24  # characters, from which a line in an unspaced script may have been wrapped

# One short line of code or output, set off in the middle or at the end of a sentence.
_QUOTED_LINE = re.compile(
    r"(?<=[a-z,]):?[ \t]*\n"
    r"(?:\n?```\w*\n[ \t]*([^\n`]{1,100})\n```|\n(?: {2,}|\t)(?![-*+\d ])([^\n`]{1,100}))"
    r"[ \t]*(?:\n\n?(?=[a-z,(])|(?=\n\n|\n?\Z)())"
)
# Words that only point to what comes next. Without them the sentence is whole.
_POINTS_AHEAD = re.compile(
    r"[,;]? \(?(?:such as|like(?: this| so| the following)?|for (?:example|instance)|e\.g\.?|i\.e\.?|as (?:follows|in"
    r"|shown(?: below)?)|namely|including|with(?: the following(?: \w+)?| an? error(?: like)?)?)[,:]?$",
    re.IGNORECASE,
)
# A word with which no sentence ends.
_NEEDS_MORE = re.compile(
    r"\b(?:an?|the|and|or|but|if|when|that|because|since|of|to|from|by|in|at|as|into|than|is|are|was|were|be|been"
    r"|becomes?|look(?:s|ed|ing)?|something|says?|said|gets?|gives?|shows?"
    r"|following(?: \w+)?|either|both|we|which|where|whether)[,:]?$",
    re.IGNORECASE,
)
# The second half of a sentence. After the words of group 1, a statement of its own follows.
_CONTINUES = re.compile(
    r"(?:(?:but|because|so|since)(?! that| of) (?=(?:it|this|we|the|there|they) )()"
    r"|(?:which|that|and|or|but|where|whereas|while|with|without|to|into|in|on|for|from|as|is|are|was|were|would|will"
    r"|because|so|since|then|than|instead|when|if|(?:caus|result|lead|mak)ing)\b|[,;)])"
)
_LEAD_IN = re.compile(r"(?m)^(.{1,30}):$")
_SPACED_ABBREVIATION = re.compile(r"(?<!\S)([^\W\dA-Z_])\. ([^\W\d_])\.(?=\s)")  # such as the German "z. B."
_ABBREVIATION = re.compile(r"(?<![^\s(])(?:[^\W\dA-Z_]\.[^\W\d_]|approx|incl|resp|bzw|ca|ggf|inkl|vgl|ej)\.$")
_CHANGE_TYPE = re.compile(r"(?:feat|fix|chore|docs|refactor|perf|test|build|ci|style)(?:\([^)]{0,40}\))?!?: +", re.I)
_PICTURES = re.compile(r"[\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]+ ?")
# Group 1 is code, or a glob such as `src/**`, in which two stars are not bold.
_BOLD = re.compile(r"(`[^`]*`|/\*\*|\*\*/|\*\*(?:kw)?args|\d ?\*\* ?\d|\*{3,})|\*\*")
_HAN_OR_KANA = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")
_KOREAN_WRAP = re.compile(r"(?<=[\uac00-\ud7af])\n[ \t]*(?=[\uac00-\ud7af])")  # Korean is wrapped between words
_CLOSED = re.compile(r"[.!?…。！？][)）」\"'*`]*$")


def of(body: str) -> list[Sentence]:
    return list(_statements(body))


@lru_cache(maxsize=4)  # a message is asked for its lesson, and then for the alternatives that it rejects
def _statements(body: str) -> list[Sentence]:
    body = boilerplate.removed(body[:_MAX_BODY])
    if any(opening in body for opening in ("\n```", "\n\n  ", "\n\n\t")):
        body = _QUOTED_LINE.sub(_inline, body)
    # A short line that ends in a colon would pass for a heading.
    if ":\n" in f"{body}\n":
        body = _LEAD_IN.sub(lambda line: line[1] if _NEEDS_MORE.search(line[1]) else line[0], body)
    if re.search(r"\. \w\.", body):  # this is far quicker to find
        body = _SPACED_ABBREVIATION.sub(r"\1.\2.", body)
    if not body.isascii():
        body = _KOREAN_WRAP.sub(" ", "\n".join(map(_ended, body.split("\n"))))
    plain = [_reworded(sentence, _plain(sentence.text)) for sentence in _rejoined(message.prose(body))]
    found = _with_lists([sentence for sentence in plain if message.WORD.search(sentence.text)])
    whole = (_reworded(one, _finished(one.text, _opens(found, number))) for number, one in enumerate(found))
    return [sentence for sentence in whole if message.WORD.search(sentence.text)]


def _reworded(sentence: Sentence, text: str) -> Sentence:
    return sentence if text == sentence.text else replace(sentence, text=text)


def _at_end(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Search only the last words, for `_POINTS_AHEAD` or `_NEEDS_MORE`."""
    words = 5 if pattern is _POINTS_AHEAD else 2  # as many as it can touch
    return pattern.search(text, len(text) - len(" ".join(text.rsplit(" ", words)[-words:])))


def _inline(found: re.Match[str]) -> str:
    quoted = (found[1] or found[2]).strip()
    lead_in = found.string[max(0, found.start() - 40) : found.start()].rstrip(":")
    ends = found[3] is not None
    if ends and not (_POINTS_AHEAD.search(lead_in) or _NEEDS_MORE.search(lead_in)):
        return found[0]  # the sentence is whole without it
    return f" `{quoted}`" + ("." if ends else " ")


def _ended(line: str) -> str:
    """In Chinese and Japanese, a short line is a statement even with no full stop."""
    said = line.rstrip()
    if (
        len(said) < _WRAPPED
        and _HAN_OR_KANA.match(said[-1:])
        and said[-1] not in "のをがはにでとへもや的和与在"
        and not said.lstrip().startswith("#")
    ):
        return f"{said}。"
    return line


def _rejoined(sentences: list[Sentence]) -> list[Sentence]:
    """Undo the splits at abbreviations that `message.prose` does not know."""
    found: list[Sentence] = []
    for sentence in sentences:
        if found and found[-1].paragraph == sentence.paragraph and _ABBREVIATION.search(found[-1].text[-20:]):
            found[-1] = replace(found[-1], text=f"{found[-1].text} {sentence.text}")
        else:
            found.append(sentence)
    return found


def _plain(text: str) -> str:
    if not text.isascii():
        text = _PICTURES.sub("", text)
    if "**" in text:
        text = _BOLD.sub(r"\1", text)
    return text[found.end() :] if (found := _CHANGE_TYPE.match(text)) else text


def _opens(sentences: list[Sentence], number: int) -> bool:
    """Whether a sentence opens a paragraph of running text, other than the first, which may go on from the subject."""
    sentence = sentences[number]
    return number > 0 and not sentence.listed and sentences[number - 1].paragraph != sentence.paragraph


def _with_lists(sentences: list[Sentence]) -> list[Sentence]:
    """Join a sentence such as "It fails if:" with the short list that completes it."""
    found = []
    number = 0
    while number < len(sentences):
        lead = sentences[number]
        number += 1
        before_a_list = not lead.listed and number < len(sentences) and sentences[number].listed
        if before_a_list and (_at_end(_NEEDS_MORE, lead.text) or _at_end(_POINTS_AHEAD, lead.text)):
            end = next((n for n in range(number, len(sentences)) if not sentences[n].listed), len(sentences))
            items = [re.sub(r"[.,;]$", "", item.text) for item in sentences[number:end]]
            text = re.sub(r"\b(and|or);", r"\1", f"{lead.text.rstrip(':')}: {'; '.join(items)}.")
            if len(text) <= _MAX_JOINED:
                lead, number = replace(lead, text=text), end
        found.append(lead)
    return found


def _finished(text: str, opens: bool) -> str:
    """The sentence with its full stop, or as much of it as is whole, which may be nothing."""
    if opens and (rest := _CONTINUES.match(text)):
        text = text[rest.end() :] if rest[1] is not None else ""
    if _CLOSED.search(text) and not text.endswith(("e.g.", "i.e.")):
        return text
    if pointer := _at_end(_POINTS_AHEAD, text):
        text = text[: pointer.start()]
    if _at_end(_NEEDS_MORE, text):
        clause = text[: max(text.rfind(", "), text.rfind("; "), 0)]
        stands = len(clause) > 40 and not re.match(r"(?i)(?:when|if|since|because|while|although|after|with)\b", clause)
        return f"{clause}." if stands and not message.is_open(clause) and not _NEEDS_MORE.search(clause) else ""
    if text.isascii() or text.endswith(":"):
        return text
    return text.rstrip(",;，；、：") + ("。" if _HAN_OR_KANA.search(text) else ".")
