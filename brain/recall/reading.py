"""What every read of memory opens: the index, the check against the code, feedback and embeddings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from brain.capture.background import wake_worker
from brain.code.whereabouts import Whereabouts
from brain.model.errors import BrainError
from brain.recall.vetting import Vetter
from brain.settings import Settings
from brain.store.index import Hurry, Index
from brain.store.lookup import Lookup
from brain.store.places import Places, Unprepared
from brain.store.work_db import WORK

if TYPE_CHECKING:
    from brain.recall.semantic import Vectors


@contextmanager
def opened(
    places: Places, vetting_seconds: float = float("inf"), hurry: Hurry | None = None
) -> Iterator[tuple[Index, Vetter]]:
    places.check()
    with Index(places, hurry) as index, Whereabouts(places) as where:
        yield index, Vetter(where, vetting_seconds)


def lookup_for(places: Places, index: Index, warnings: list[str]) -> Lookup:
    """Return a `Lookup` that ranks with this clone's feedback. If that cannot be read, warn and do without."""
    if not WORK.file(places).exists():
        return Lookup(index)
    from brain.work import feedback

    try:
        return Lookup(index, feedback.favour(places))
    except BrainError as error:
        warnings.append(error.message)
        return Lookup(index)


def vectors_for(
    places: Places, settings: Settings, lookup: Lookup, warnings: list[str], most_new: int | None = None
) -> "Vectors | None":
    """Return the entries' vectors, if embeddings are on. If the model fails, warn and return nothing.

    If more than `most_new` entries have none yet, this read does without, and the worker embeds the rest.
    """
    if not settings.embeds or lookup.index.is_partial:
        return None
    from brain.recall import semantic

    try:
        model = semantic.model_named(places, settings.semantic_model)
        vectors = semantic.vectors(places, lookup, model, most_new=most_new)
    except BrainError as error:
        warnings.append(f"{error.message} Ranking is by words and paths alone. {error.hint}".strip())
        return None
    if not vectors:
        wake_worker(places, "--embed")
    return vectors


def meaning_of(places: Places, settings: Settings, lookup: Lookup, text: str, warnings: list[str]) -> dict[int, float]:
    """Return each entry's cosine to a text, by row, if embeddings are on."""
    vectors = vectors_for(places, settings, lookup, warnings) if text.strip() else None
    return vectors.cosines(text) if vectors else {}


def warnings_of(places: Places, settings: Settings) -> list[str]:
    """Warn of missing hooks, as far as that shows without a git call. `status` and `review` check more closely."""
    if settings.wants_hooks and not places.pending.is_dir() and not isinstance(places, Unprepared):
        return ["This clone has no brain hooks, so commits are not captured. Run `brain setup`."]
    return []
