"""Puts the web page's two JavaScript libraries, and their licences, into each build. They come from npm."""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = "brain/web/libraries"
LIBRARIES = {
    "force-graph": ("1.52.1", "dd7ed6871d5d715c1bf3d06281a652c9c77e613f445f31a48778e6ec07f46173"),
    "d3-hierarchy": ("3.1.2", "a8771380454be89ec5ffe9a6396ba7c247081e348ae740dc9cb9629abd4c0e43"),
}


def _is_pinned(file: Path, name: str) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == LIBRARIES[name][1]


def _install(npm: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--prefix", scratch, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        wanted = [f"{name}@{version}" for name, (version, _) in LIBRARIES.items()]
        subprocess.run([npm, "install", *options, *wanted], check=True, timeout=120)
        modules = Path(scratch, "node_modules")
        folder.mkdir(parents=True, exist_ok=True)
        # The bundles hold their dependencies too.
        licences = sorted(file for pattern in ("*/LICEN[CS]E*", "@*/*/LICEN[CS]E*") for file in modules.glob(pattern))
        texts = [
            f"{file.parent.relative_to(modules).as_posix()}\n\n{file.read_text(encoding='utf-8')}" for file in licences
        ]
        (folder / "LICENSES.txt").write_text(f"\n{'-' * 79}\n".join(texts), encoding="utf-8")
        for name in LIBRARIES:
            if not _is_pinned(bundle := modules / name / "dist" / f"{name}.min.js", name):
                raise ValueError(f"npm's {name} does not have the pinned SHA-256")
            shutil.copyfile(bundle, folder / bundle.name)


class Libraries(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Only `brain web` needs them, so their absence must not stop an installation."""
        folder = Path(self.root, FOLDER)
        if all(_is_pinned(folder / f"{name}.min.js", name) for name in LIBRARIES):
            return
        try:
            _install(shutil.which("npm") or "npm", folder)
        except (OSError, subprocess.SubprocessError) as error:
            self.app.display_warning(f"Building without the libraries that `brain web` draws with: {error}")
