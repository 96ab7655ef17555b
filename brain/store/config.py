"""Reading the settings' layers and presets from their files, and changing one setting."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from brain import shipped
from brain.model.encoding import decode, decode_anyway, tidied
from brain.model.errors import BrainError
from brain.settings import SETTINGS, Settings, Source, Value, checked, combine
from brain.store import parsed_settings
from brain.store.places import Places

FileLayer = Literal["user", "repo", "clone"]
FILE_LAYERS: tuple[FileLayer, ...] = ("user", "repo", "clone")
MAX_BYTES = 100_000


def file_of(places: Places, layer: FileLayer) -> Path:
    return {"user": places.user_config, "repo": places.memory, "clone": places.local}[layer] / "config.toml"


def _bytes(places: Places, file: Path) -> bytes:
    name = places.shown(file)
    if file.is_relative_to(places.memory) and file.resolve() != file:
        raise BrainError(f"{name} is a link, which brain does not follow in a repository.", "Make it a plain file.")
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise BrainError(f"Cannot read {name}: {error.strerror}.", "Make it a readable file, or remove it.") from None
    if len(data) > MAX_BYTES:
        raise BrainError(f"{name} is larger than {MAX_BYTES:,} bytes.", "Remove what isn't a setting.")
    return data


def read(places: Places, file: Path) -> dict[str, Any]:
    # A comment in some other code page must not stop every command.
    text = tidied(decode_anyway(_bytes(places, file)))
    try:
        return parsed_settings.of(places, text)
    except (ValueError, RecursionError) as error:
        hint = 'Correct it by hand: each line is `name = value`, with text in "quotes". It was left as it is.'
        raise BrainError(f"{places.shown(file)} is not valid TOML: {error}.", hint) from None


def _preset_folders(places: Places) -> list[Path]:
    # Ours come first, so that a repository cannot give a known name another meaning.
    folders = [shipped.PRESETS, places.user_config / "presets"]
    in_repo = places.memory / "presets"
    if not in_repo.is_symlink():
        folders.append(in_repo)
    return folders


def files(places: Places) -> list[Path]:
    """Every file and folder that a user may change to change the settings."""
    _shipped, *folders = _preset_folders(places)
    presets = [file for folder in folders for file in folder.glob("*.toml")]
    return [*(file_of(places, layer) for layer in FILE_LAYERS), *folders, *presets]


def preset_names(places: Places) -> list[str]:
    return list(
        dict.fromkeys(file.stem for folder in _preset_folders(places) for file in sorted(folder.glob("*.toml")))
    )


def preset(places: Places, name: str, named_in: str) -> Source:
    """Read the preset with this name. `named_in` says where it was asked for, for the error message."""
    if re.fullmatch(r"[\w-]{1,80}", name):
        for file in (folder / f"{name}.toml" for folder in _preset_folders(places)):
            if file.is_file():
                return Source("preset", places.shown(file), read(places, file))
    raise BrainError(
        f"{named_in}: there is no preset called {name!r}.", f"Use one of {', '.join(preset_names(places))}."
    )


def load(places: Places, flags: Mapping[str, Value] | None = None) -> Settings:
    files = [(layer, file_of(places, layer)) for layer in FILE_LAYERS]
    sources = [Source(layer, places.shown(file), read(places, file)) for layer, file in files]
    for name in SETTINGS:
        variable = f"BRAIN_{name.upper()}"
        if value := os.environ.get(variable):
            sources.append(Source("environment", variable, {name: value}))
    sources.append(Source("flag", "the options given", flags or {}))
    return combine(sources, lambda name, named_in: preset(places, name, named_in))


def store(places: Places, layer: FileLayer, name: str, value: Value | None) -> bool:
    """Set one value, or remove it with None, keeping the file's comments. Returns whether that changed anything."""
    import tomlkit

    from brain import atomic

    file = file_of(places, layer)
    values = read(places, file)
    Source(layer, places.shown(file), values).check_version()
    if values.get(name) == value:
        return False
    document = tomlkit.parse(decode(_bytes(places, file), places.shown(file)))
    if value is None:
        del document[name]
    else:
        document[name] = value
    atomic.write(file.resolve(), tomlkit.dumps(document).encode())  # a user's own file may be a link into dotfiles
    return True


def settings_of(places: Places, budget: int | None = None) -> Settings:
    """Load the settings, with the caller's budget if there is one. Raises unless brain is set up here."""
    places.check()
    return load(places, {} if budget is None else {"budget": checked("budget", budget)})
