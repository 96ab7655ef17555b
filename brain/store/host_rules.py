"""Which rule files each agent host loads by itself. What it loads we neither serve to it nor export for it."""

import os
import posixpath
import re

from brain.git.repo import Repo

_NATIVE = {
    "claude": r"(?:^|/)(?:CLAUDE(?:\.local)?\.md$|\.claude/rules/)",
    "codex": r"(?:^|/)AGENTS(?:\.override)?\.md$",
    "copilot": r"(?:^|/)(?:AGENTS|CLAUDE|GEMINI)\.md$|^\.github/(?:copilot-instructions\.md$|instructions/)",
    "cursor": r"(?:^|/)(?:AGENTS\.md$|\.cursorrules$|\.cursor/rules/)",
    "gemini": r"(?:^|/)GEMINI\.md$",
    "opencode": r"(?:^|/)AGENTS\.md$",
    "windsurf": r"(?:^|/)(?:AGENTS\.md$|\.windsurfrules$|\.windsurf/rules/)",
}
_IMPORTING = {"claude": ("CLAUDE.md", ".claude/CLAUDE.md"), "gemini": ("GEMINI.md",)}  # files that follow `@path`
_EXPORTS = (
    "AGENTS.md",
    "GEMINI.md",
    ".claude/rules/brain.md",
    ".cursor/rules/brain.mdc",
    ".github/copilot-instructions.md",
)
_MAX_READ = 200_000
_MAX_FILES = 50


def loaded(repo: Repo, host: str, files: set[str]) -> set[str]:
    """Those of these files that the host loads: by their names, through a link, or through an `@path` import."""
    if not files or host not in _NATIVE:
        return set()
    found = {file for file in files if re.search(_NATIVE[host], file)}
    folders = {"", *(posixpath.dirname(file) for file in files)}
    mains = _IMPORTING.get(host, ("AGENTS.md",))
    present = [
        path for folder in folders for name in mains if repo.path(path := posixpath.join(folder, name)).is_file()
    ]
    # Each of these two reads the other's file only where its own is missing.
    fallback = {"claude": "AGENTS.md", "opencode": "CLAUDE.md"}.get(host)
    if not set(mains).intersection(present):
        found |= {file for file in files if posixpath.basename(file) == fallback}
    for path in present:  # it grows
        real = os.path.realpath(repo.path(path))
        if not repo.has_file(repo.path(path)):
            continue
        found.add(os.path.relpath(real, repo.root).replace(os.sep, "/"))
        if host in _IMPORTING and len(present) < _MAX_FILES:
            with open(real, "rb") as stream:
                names = re.findall(r"(?<![\w`])@([\w./-]*\w)", stream.read(_MAX_READ).decode(errors="replace"))
            imported = {posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in names}
            present += sorted(imported.difference(present))
    return {file for file in found & files if repo.has_file(repo.path(file))}


def in_context(repo: Repo, host: str, files: set[str]) -> set[str]:
    """Those that are sure to reach the model. Some hosts only list their nested and scoped files, or skip them."""
    found = loaded(repo, host, files)
    if host in ("codex", "copilot"):
        return {file for file in found if repo.prefix.startswith(file[: file.rfind("/") + 1]) or "copilot-ins" in file}
    return found


def exported_text(repo: Repo, host: str) -> str:
    """What brain has exported to the files that the host always loads."""
    texts = []
    for name in in_context(repo, host, set(_EXPORTS)):
        with open(repo.path(name), "rb") as stream:
            texts += re.findall(r"(?s)<!-- brain:begin .*", stream.read(_MAX_READ).decode(errors="replace"))
    return "\n".join(texts)
