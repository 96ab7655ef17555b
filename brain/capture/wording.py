"""What a sentence's wording tells: whether it gives a reason, which kind it is, and what to call it."""

import re

from brain.capture.message import sentences
from brain.model.entry import Kind
from brain.model.text import one_line, shorten

TITLE_LENGTH = 100

REASON = re.compile(
    r"\b(?:because|since|otherwise|so that|due to|in order to|to (?:avoid|prevent)|rather than|the reason"
    r"|root cause|caus(?:es|ed|ing)|leads? to|led to|result(?:s|ed|ing) in|which means|turn(?:s|ed) out|work ?around)\b"
    r"|, so \w|^(?:why|reason|rationale):|因为|由于|否则|导致|避免|ため|ので|때문",
    re.IGNORECASE,
)
RULE = re.compile(
    r"\b(?:always|never|must|should|do not|don't|from now on|prefer|avoid|make sure)\b|必须|不要|禁止|务必",
    re.IGNORECASE,
)
_CHOICE = re.compile(
    r"\b(?:decided?|chose|chosen|opted|instead of|rather than|switch(?:ed)? to|we use)\b|决定|选择", re.I
)
_TRAP = re.compile(
    r"\b(?:bug|fail\w*|crash\w*|race|deadlock\w*|leak\w*|hang\w*|break\w*|broke\w*|silently|corrupt\w*|wrong|beware)\b",
    re.I,
)


def kind_of(text: str, default: Kind) -> Kind:
    if _TRAP.search(text):
        return "gotcha"
    if _CHOICE.search(text):
        return "decision"
    return "convention" if RULE.match(text) else default


def says_something(text: str) -> bool:
    """Whether text states a reason, a rule, a choice or a trap, and not only what was done."""
    return any(cue.search(text) for cue in (REASON, RULE, _CHOICE, _TRAP))


def title_and_body(text: str) -> tuple[str, str]:
    """A title from the first statement, and a body with whatever the title leaves out."""
    text = text.strip()
    first = sentences(text.partition("\n")[0])[0]
    if len(first) <= TITLE_LENGTH:
        return one_line(first).rstrip(".:。") or first, text[len(first) :].strip()
    clauses = re.finditer(
        r",? (?:because|since|so that|otherwise)\b|, (?:so|as|which) |[;:] | [-—–]+ | \(|[，；]", first
    )
    end = next((clause.start() for clause in clauses if 20 <= clause.start() <= TITLE_LENGTH), None)
    return shorten(first[:end], TITLE_LENGTH), text
