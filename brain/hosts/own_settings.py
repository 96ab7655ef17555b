"""Reading those of a host's own settings that change which files it loads."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any

from brain.hosts.host import inner

if TYPE_CHECKING:
    from pathlib import Path

_MAX_BYTES = 1_000_000


def in_project(root: Path, *names: str) -> list[Path]:
    """These files of a repository, without any that is a link to somewhere else."""
    from brain import atomic

    return [root / name for name in names if os.path.lexists(root / name) and atomic.inside(root, root / name)]


def setting(files: list[Path], *keys: str) -> Any:
    """The value in the first of these JSON or TOML files that has one. A file that cannot be read has none."""
    return next((value for file in files if (value := inner(_parsed(file, keys[-1]), *keys)) is not None), None)


def strings(value: Any) -> list[str]:
    """The texts of a setting that holds one, or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def file_names(value: Any) -> list[str]:
    """The plain file names in a setting. A cloned repository's settings must not lead us to another folder."""
    return [name for name in strings(value) if re.fullmatch(r"\.?\w[\w. -]{0,99}", name)]


def _parsed(file: Path, key: str) -> Any:
    try:
        if not os.path.isfile(file) or file.stat().st_size > _MAX_BYTES:
            return None
        text = file.read_text(encoding="utf-8-sig")
        if key not in text:  # as nearly always, so that hooks load no parser
            return None
        if file.suffix == ".toml":
            import tomllib

            return tomllib.loads(text)
        from brain.model import jsonc

        return jsonc.parse(text).value
    except (OSError, ValueError, RecursionError):
        return None
