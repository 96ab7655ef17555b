"""Tables of measurements, such as a benchmark's output. Unwrapped as if they were prose, they cannot be read."""

import re

from brain.model.words import STOP_WORDS

_FEWEST_FIGURES = 3
_FIGURES = 0.2  # the share of its words that are figures, at the least
_SMALL_WORDS = 0.1  # and that are such as "the" or "of", at the most
_FIGURE = re.compile(r"\(?[-+±~]?\d[\d,.]*[\w%µ/]{0,6}[).]*")
_ONLY_IN_TABLES = re.compile(r"[│┃]|\d ?\(?± ?\d.*\d|\b(?:ns|B|allocs)/op\b.*\bdelta\b")


def is_flattened(sentence: str) -> bool:
    """Whether a "sentence" is rows of figures. One that only cites figures has small words or commas between them."""
    said = sentence.split()
    if sum(word.lower() in STOP_WORDS for word in said) > _SMALL_WORDS * len(said):
        return False
    figures = sum(bool(_FIGURE.fullmatch(word)) for word in said)
    is_rows = figures >= max(_FEWEST_FIGURES, _FIGURES * len(said)) and ", " not in sentence
    return is_rows or bool(_ONLY_IN_TABLES.search(sentence[:1000]))
