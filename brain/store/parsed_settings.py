"""Parsing a settings file's TOML. The results are kept beside the index, as the parser is slow to import."""

import json
from contextlib import suppress
from typing import Any

from brain.model.errors import BrainError
from brain.store.places import Places

_KEPT = 6  # texts: one for each layer and the preset, and some room for another branch's


def of(places: Places, text: str) -> dict[str, Any]:
    """Raises `ValueError` or `RecursionError` for a text that is no TOML."""
    if not text:
        return {}
    file = places.index.with_name("parsed-settings.json")
    kept: dict[str, dict[str, Any]] = {}
    with suppress(OSError, ValueError, TypeError):
        kept = {known: dict(values) for known, values in dict(json.loads(file.read_bytes())).items()}
    if text not in kept:
        import tomllib

        from brain import atomic

        kept[text] = tomllib.loads(text)
        if places.index.exists():  # or brain may not be in use here
            with suppress(OSError, BrainError, TypeError):  # the folder is read-only, or JSON has no such value
                atomic.write(file, json.dumps(dict(list(kept.items())[-_KEPT:])).encode())
    return kept[text]
