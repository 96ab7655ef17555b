"""Last touches to the words of a commit's lesson.

They are made once its quote has been cut, and leave that alone: the quote gives the id, on which dismissals rest.
"""

import re

from brain.model.words import words

# A sentence of nothing but these words reports work on the pull request, as its later commits do once squashed.
_HOUSEKEEPING = frozenset(
    """a add added address addressed adds again also an and another apply change changelog changes ci clean cleanup code
    comment comments coverage doc docs documentation error errors failing feedback few fix fixed fixes fixing fixup
    format formatting from improve issue issues lint linter linting minor missing more new nit nits pr readme rebase
    refactor regression remove review simplify small some style styling suggestion suggestions test testing tests the
    tweak tweaks typo typos unit up update updated updates wip""".split()
)
# The subject that a forge gives to an edit in the browser.
_EDITED_FILE = re.compile(r"(?:Update|Create) [\w./-]+\.\w+\.?")
# A word that wrapping broke at its hyphen. In "pre- and post-commit" the space belongs there.
_BROKEN_WORD = re.compile(r"\b([A-Za-z]{2,40}-)\n[ \t]*(?!(?:and|or|to|nor|vs|und|oder)\b)([A-Za-z]{2,40})")
# What led up to a footnote's number, which has been removed.
_LOST_FOOTNOTE = re.compile(r",? as (?:shown|seen|described|discussed|explained|reported|noted) (?:in|at|by)(?=\.$)")


def is_housekeeping(sentence: str) -> bool:
    """Whether it is like "fixup", "Add tests" or "Apply suggestions from code review"."""
    said = (word for word in re.findall(r"\w+", sentence.lower()) if not word.isdigit())
    return _HOUSEKEEPING.issuperset(said) or bool(_EDITED_FILE.fullmatch(sentence))


def repeats(sentence: str, heading: str) -> bool:
    """Whether the heading has its words already, in the same order."""
    return f" {' '.join(words(sentence))} " in f" {' '.join(words(heading))} "


def without_lost_footnote(sentence: str) -> str:
    return _LOST_FOOTNOTE.sub("", sentence)


def with_whole_words(text: str, message: str) -> str:
    """Take out the space that unwrapping the message put into a word such as "background-agent"."""
    if "- " in text:
        for start, end in _BROKEN_WORD.findall(message):
            text = text.replace(f"{start} {end}", start + end)
    return text
