"""Installing and removing our git hooks without disturbing anyone else's.

The scripts are copied to the clone's `brain/hooks/`, and the hook that git runs gains one line that calls them.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from brain import atomic, shipped
from brain.git import hook_sites
from brain.git.hook_sites import EVENTS, GUARD
from brain.git.repo import Repo

_SCRIPTS = (*EVENTS, GUARD, "common.sh")
_SHELL = re.compile(rb"#![^\n]*[/ ](?:ba|da|k|z|a)?sh\b[^\n]*\n")
_CHAINED = re.compile(rb'theirs="\$\{0%/\*\}/(.+)"')


@dataclass
class Outcome:
    changes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


def _scripts_folder(repo: Repo) -> Path:
    return repo.common_dir / "brain" / "hooks"


def _shown(repo: Repo, file: Path) -> str:
    return file.relative_to(repo.root).as_posix() if file.is_relative_to(repo.root) else str(file)


def _shipped(name: str) -> bytes:
    return (shipped.HOOKS / name).read_bytes().replace(b"\r\n", b"\n")


def install(repo: Repo, events: Sequence[str]) -> Outcome:
    """Install our hooks for these events, and remove ours for any other."""
    outcome = _remove(repo, [event for event in (*EVENTS, GUARD) if event not in events])
    folder = _scripts_folder(repo)
    wanted = {name: _shipped(name) for name in _SCRIPTS} | {"python": os.fsencode(sys.executable) + b"\n"}
    stale = [
        name for name in wanted if atomic.read(folder / name) != wanted[name] or not os.access(folder / name, os.X_OK)
    ]
    for name in stale:
        atomic.write(folder / name, wanted[name], mode=0o755)
    if stale:
        outcome.changes.append(f"wrote the hook scripts in {_shown(repo, folder)}/")
    for event in events:
        site = hook_sites.site(repo, event)
        if not site.reached and site.ours_to_edit and (change := _connect(repo, site.file, event)):
            outcome.changes.append(change)
        if site.advice:
            outcome.advice.append(site.advice)
    return outcome


def _connect(repo: Repo, file: Path, event: str) -> str | None:
    """Make a hook file call ours. Returns what was changed, in words, or None if nothing had to be.

    A shell script gains one line. Any other hook is moved aside and replaced by a script that runs both.
    """
    name = _shown(repo, file)
    stub = hook_sites.stub(event).encode()
    if not os.path.lexists(file):
        # Version 0.1 moved a hook aside before it wrote ours, and may have been killed between the two.
        for aside in _asides(file):
            if os.path.lexists(file.parent / aside):
                return _chain(repo, file, event, aside)
        atomic.write(file, stub, mode=0o755)
        return f"added {name}"
    run_by_husky = hook_sites.hooks_folder(repo).name == "_"  # through `sh`, whatever the file's mode
    runnable = run_by_husky or os.access(file, os.X_OK)
    if hook_sites.calls_ours(file, event):
        if runnable:
            return None
        file.chmod(file.stat().st_mode | 0o111)
        return f"made {name} executable"
    theirs = b"" if file.is_symlink() else file.read_bytes()
    shebang = _SHELL.match(theirs)
    is_shell = shebang or not (theirs.startswith(b"#!") or b"\0" in theirs)  # text without a `#!` is run by sh
    if runnable and not file.is_symlink() and is_shell:
        # Ours goes first, as theirs may end in `exit` or `exec`. The file keeps its name, on which dispatchers rely.
        at = shebang.end() if shebang else 0
        atomic.write(file, theirs[:at] + hook_sites.calling_line(event).encode() + b"\n" + theirs[at:])
        return f"added a line to {name}"
    # A link that leads out of the folder moves to a sibling folder: it keeps its name, which a dispatcher may read, and
    # its depth, so it still resolves. Anything else stays in this folder, beside the files that it may use.
    target = os.readlink(file) if file.is_symlink() else ""
    beside, in_sibling = _asides(file)
    aside = in_sibling if os.path.isabs(target) or target.startswith("..") else beside
    while os.path.lexists(_at(file, aside)) and not _is_copy(_at(file, aside), file):
        aside += "~"
    # It is copied, and then replaced in one step, so git finds the user's hook at whatever moment we are killed.
    moved = _at(file, aside)
    if not target:
        atomic.write(moved, theirs, mode=file.stat().st_mode)
    elif not moved.is_symlink():
        moved.parent.mkdir(exist_ok=True)
        moved.symlink_to(target)
    return _chain(repo, file, event, aside)


def _asides(file: Path) -> tuple[str, str]:
    """The places that a user's hook may be moved to, from its folder: beside it, or in a sibling folder."""
    return f"{file.name}.before-brain", f"../{file.parent.name}-before-brain/{file.name}"


def _at(file: Path, aside: str) -> Path:
    return Path(os.path.normpath(file.parent / aside))


def _is_copy(one: Path, other: Path) -> bool:
    if one.is_symlink() or other.is_symlink():
        return one.is_symlink() and other.is_symlink() and os.readlink(one) == os.readlink(other)
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()


def _chain(repo: Repo, file: Path, event: str, aside: str) -> str:
    """Write a hook that runs ours, and then the user's, which is at `aside`."""
    chain = _shipped("chain").replace(b"@THEIRS@", os.fsencode(aside))
    atomic.write(file, hook_sites.stub(event).encode() + chain, mode=0o755)
    return f"added {_shown(repo, file)}, which also runs your hook, now {_shown(repo, _at(file, aside))}"


def _clear_aside(file: Path) -> None:
    """Remove what a killed run left beside a user's hook that is in its own place: a copy, or an empty folder."""
    beside, in_sibling = (_at(file, aside) for aside in _asides(file))
    for moved in (beside, in_sibling):
        if _is_copy(moved, file):
            moved.unlink()
    with suppress(OSError):
        in_sibling.parent.rmdir()


def _remove(repo: Repo, events: Sequence[str]) -> Outcome:
    """Take our line out of the hooks for these events, wherever a hook manager may have put them."""
    outcome = Outcome()
    current = hook_sites.hooks_folder(repo)
    folders = dict.fromkeys([repo.common_dir / "hooks", current, repo.root / ".husky"])
    # Hook managers rename the hooks that they find, by adding one of these endings.
    endings = ("", ".legacy", ".old")
    for folder, event, ending in product(folders, events, endings):
        file = folder / f"{event}{ending}"
        _clear_aside(file)
        if file.is_symlink() or hook_sites.calling_line(event) not in hook_sites.text_of(file):
            continue
        if hook_sites.obstacle(repo, file):
            outcome.advice.append(f"{_shown(repo, file)} is shared, so brain's line stays in it. It now does nothing.")
        else:
            outcome.changes.append(_disconnect(repo, file, event))
    return outcome


def uninstall(repo: Repo) -> Outcome:
    outcome = _remove(repo, [*EVENTS, GUARD])
    if _scripts_folder(repo).exists():
        shutil.rmtree(_scripts_folder(repo))
        outcome.changes.append(f"removed the hook scripts in {_shown(repo, _scripts_folder(repo))}/")
    return outcome


def _disconnect(repo: Repo, file: Path, event: str) -> str:
    """Undo `_connect`. Returns what was changed, in words."""
    text = file.read_bytes()
    stub = hook_sites.stub(event).encode()
    chained = _CHAINED.search(text)
    if chained and text == stub + _shipped("chain").replace(b"@THEIRS@", chained[1]):
        moved = _at(file, os.fsdecode(chained[1]))
        if os.path.lexists(moved):
            moved.replace(file)
            if moved.parent != file.parent and not any(moved.parent.iterdir()):
                moved.parent.rmdir()
            return f"put your {_shown(repo, file)} back"
        text = stub
    if text == stub:
        file.unlink()
        return f"removed {_shown(repo, file)}"
    atomic.write(file, re.sub(re.escape(hook_sites.calling_line(event).encode()) + rb"\r?\n", b"", text))
    return f"removed brain's line from {_shown(repo, file)}"


def _recorded_python(repo: Repo) -> str:
    return os.fsdecode((atomic.read(_scripts_folder(repo) / "python") or b"").rstrip(b"\n"))


def faults(repo: Repo) -> list[str]:
    """Why commits would not be captured. Empty when the hooks work."""
    sites = hook_sites.sites(repo)
    missing = [site for site in sites if not site.reached]
    if missing:
        return [f"brain's {site.event} hook is not installed" for site in missing]
    folder = _scripts_folder(repo)
    if not folder.exists() and all(site.file.suffix == ".legacy" and not site.file.exists() for site in sites):
        return []  # pre-commit runs its own copy of the scripts
    if not all(os.access(folder / name, os.X_OK) and atomic.read(folder / name) for name in _SCRIPTS):
        return ["brain's hook scripts are not installed"]
    python = _recorded_python(repo)
    if not os.path.exists(python):
        return [f"the Python that installed the hooks, {python}, is gone"]
    return []


def update_note(repo: Repo) -> str:
    """A message if another version installed the scripts. That is no fault: every worker reads their notes."""
    folder = _scripts_folder(repo)
    if folder.exists() and any(atomic.read(folder / name) != _shipped(name) for name in _SCRIPTS):
        return "The git hooks have the scripts of another version: `brain setup` upgrades them"
    return ""


def interpreter_fault(repo: Repo) -> str | None:
    """A message if the hooks' Python can no longer import brain. This starts a process, so only `doctor` asks."""
    python = _recorded_python(repo)
    if not os.path.exists(python):
        return None
    done = subprocess.run([python, "-E", "-P", "-c", "import brain.worker"], input=b"", capture_output=True)
    return f"brain is no longer installed in {python}, which the hooks run" if done.returncode else None
