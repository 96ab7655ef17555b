"""Showing and changing settings."""

import os
from contextlib import suppress
from dataclasses import dataclass, field

from brain.api._project import Project
from brain.connect import clone
from brain.connect.report import SetupReport
from brain.model.errors import UsageError
from brain.recall import embedding_model, semantic
from brain.settings import SETTINGS, Layer, Value, checked
from brain.store import config as _config, queue_db
from brain.store.index import Index
from brain.store.lookup import Lookup
from brain.store.places import Places


@dataclass(frozen=True)
class SettingValue:
    value: Value
    layer: Layer  # where the value came from
    help: str


@dataclass(frozen=True)
class Config:
    settings: dict[str, SettingValue]
    files: dict[str, str]  # each layer's file
    warnings: list[str]  # what is set but has no effect
    changes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Embedded:
    model: str
    embedded: int  # entries


def _check_name(name: str) -> None:
    if name not in SETTINGS:
        raise UsageError(f"There is no setting called {name!r}.", f"The settings are {', '.join(SETTINGS)}.")


def workflows(project: Project) -> dict[str, str]:
    """Each preset's name and description."""
    presets = {name: _config.preset(project.places, name, "") for name in _config.preset_names(project.places)}
    return {name: str(preset.values.get("description", "")) for name, preset in presets.items()}


def config(project: Project, name: str | None = None) -> Config:
    """The settings, or one of them, each with the layer that it came from."""
    if name:
        _check_name(name)
    places = project.places
    places.check_ours()
    loaded = _config.load(places)
    return Config(
        {
            n: SettingValue(getattr(loaded, n), loaded.layers[n], s.help)
            for n, s in SETTINGS.items()
            if name in (None, n)
        },
        {layer: places.shown(_config.file_of(places, layer)) for layer in _config.FILE_LAYERS},
        loaded.ignored,
    )


def configure(project: Project, name: str, value: Value | None, *, layer: _config.FileLayer = "clone") -> Config:
    """Set a value in one layer, or remove it with None. In a clone that is set up, the git hooks follow it."""
    _check_name(name)
    places = project.places
    if layer == "user":
        places.check_ours()
    else:
        places.check()
    if value is not None:
        value = _valid(project, name, value, layer)
    report = SetupReport()
    with queue_db.locked(places.local / "config.lock"):
        if _config.store(places, layer, name, value):
            what = f"removed {name} from" if value is None else f"set {name} in"
            report.changes.append(f"{what} {places.shown(_config.file_of(places, layer))}")
    if name in ("workflow", "git_hooks", "enforce", "enforce_undone") and places.pending.is_dir():
        clone.follow_preset(places, report, newly_chosen=name == "workflow" and value is not None)
    shown = config(project, name)
    if value is not None and shown.settings[name].layer != layer:
        report.advice.append(f"The {shown.settings[name].layer} layer overrides it.")
    return Config(shown.settings, shown.files, shown.warnings, report.changes, report.advice)


def _valid(project: Project, name: str, value: Value, layer: _config.FileLayer) -> Value:
    allowed = SETTINGS[name].layers
    if allowed == ("preset",):
        raise UsageError(f"`{name}` comes from the preset.", "Choose another one: brain setup --workflow NAME")
    if layer not in allowed:
        raise UsageError(f"`{name}` can be set only in the {' or '.join(allowed)} layer.")
    if name == "workflow":
        return clone.known_workflow(project.places, str(value))
    return checked(name, value)


def use_embeddings(project: Project, model: str | None = None, *, layer: _config.FileLayer = "clone") -> Embedded:
    """Turn on ranking by meaning: download the model unless it is a folder, embed the entries, and save the setting."""
    places = project.places
    places.check()
    chosen = _config.load(places).semantic_model
    name = model or (embedding_model.DEFAULT_MODEL if chosen.lower() == "none" else chosen)
    name = os.path.abspath(name) if os.path.isdir(name) else name
    embedding_model.download(name)
    count = _embed(places, name)
    _config.store(places, layer, "semantic_model", name)
    return Embedded(name, count)


def embeddings_offer(project: Project) -> tuple[str, int] | None:
    """The default embedding model and the megabytes of its download, if it could run here and none is chosen yet.

    The megabytes are 0 if it has been downloaded already, as for another repository.
    """
    if config(project).settings["semantic_model"].layer != "default" or not embedding_model.can_run():
        return None
    name = embedding_model.DEFAULT_MODEL
    return name, 0 if embedding_model.is_downloaded(name) else embedding_model.DEFAULT_MEGABYTES


def embed(project: Project) -> None:
    """Give each new entry its vector, if embeddings are on. The background worker runs this, one at a time."""
    from filelock import FileLock, Timeout

    settings = _config.load(project.places)
    if settings.embeds:
        with suppress(Timeout), FileLock(project.places.local / "embedding.lock", timeout=0):
            _embed(project.places, settings.semantic_model)


def _embed(places: Places, name: str) -> int:
    with Index(places) as index:
        lookup = Lookup(index)
        semantic.vectors(places, lookup, semantic.model_named(places, name))
        return len(lookup.digests())
