"""Turning ranking by meaning on."""

import os
from dataclasses import dataclass

from brain.api.project import Project
from brain.recall import semantic
from brain.store import config
from brain.store.index import Index
from brain.store.lookup import Lookup


@dataclass(frozen=True)
class Embedded:
    model: str
    embedded: int  # entries


def use_embeddings(project: Project, model: str | None = None, *, layer: config.FileLayer = "clone") -> Embedded:
    """Download a model from Hugging Face, unless it is a folder; embed the entries; and make it the setting."""
    places = project.places
    places.check()
    chosen = config.load(places).semantic_model
    name = model or (semantic.DEFAULT_MODEL if chosen.lower() == "none" else chosen)
    name = os.path.abspath(name) if os.path.isdir(name) else name
    semantic.download(name)
    with Index(places) as index:
        count = len(semantic.cosines(places, Lookup(index), name, "memory"))
    config.store(places, layer, "semantic_model", name)
    return Embedded(name, count)
