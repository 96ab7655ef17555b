#!/usr/bin/env python3
"""Install brain from this checkout, then set it up in a repository and review what its history teaches.

    python3 scripts/install.py [REPOSITORY]

brain gets a virtual environment of its own, and links in ~/.local/bin. Run this again to upgrade.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from environment import CHECKOUT, install, install_semantic, program

UPGRADED = """Restart your agents: a running MCP server cannot go on after an upgrade.
Run `brain setup` in each repository that uses brain. docs/guides/setup.md says what else changes."""


def main() -> int:
    if len(sys.argv) > 2 or sys.argv[1:] in (["-h"], ["--help"]):
        sys.exit(__doc__)
    repository = Path(sys.argv[1]).absolute() if sys.argv[1:] else None
    if not shutil.which("git"):
        sys.exit("brain needs git, which is not on PATH.")
    if repository and git(repository, "rev-parse", "--show-toplevel") is None:
        sys.exit(f"{repository} is not a git repository.")
    folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "brain" / "venv"
    is_upgrade = program(folder, "brain").exists()
    install(folder, str(CHECKOUT))
    install_semantic(folder)
    brain = program(folder, "brain")
    print(link(brain), link(program(folder, "git-brain")), sep="\n", end="\n\n", flush=True)  # hosts start the second
    if is_upgrade:
        print(UPGRADED, flush=True)
    elif not repository:
        print("Now run `brain setup` in a repository.")
    if not repository:
        return 0
    report = subprocess.call([brain, "setup", "--learn"], cwd=repository)
    print(flush=True)
    return subprocess.call([brain, "review"], cwd=repository) or report


def git(repository: Path, *args: str) -> str | None:
    done = subprocess.run(["git", "-C", repository, *args], capture_output=True, text=True)
    return None if done.returncode else done.stdout.strip()


def link(command: Path) -> str:
    """Put a command on PATH without replacing anyone else's. Returns what to tell the user."""
    shortcut = Path.home() / ".local" / "bin" / command.name
    if os.name == "nt" or (os.path.lexists(shortcut) and shortcut.resolve() != command.resolve()):
        return f"Installed {command}. Add its folder to PATH."
    if not shortcut.is_symlink():
        shortcut.parent.mkdir(parents=True, exist_ok=True)
        shortcut.symlink_to(command)
    on_path = str(shortcut.parent) in os.get_exec_path()
    return f"Installed {shortcut}." + ("" if on_path else f" Add {shortcut.parent} to PATH.")


if __name__ == "__main__":
    sys.exit(main())
