#!/usr/bin/env python3
"""Install brain and its development tools in .venv, then run the tests. Arguments go to pytest.

A test that needs a missing extra or program is skipped, and the summary says how to get it. With --no-skips it fails.
--install-only stops before the tests.
"""

import os
import subprocess
import sys
from pathlib import Path

from environment import CHECKOUT, install, install_semantic, program


def install_if_outdated(folder: Path) -> None:
    """brain is installed in place, so only a change to its dependencies or its build calls for pip again."""
    wanted = b"".join((CHECKOUT / name).read_bytes() for name in ("pyproject.toml", "scripts/build_hook.py"))
    installed = folder / "installed-from"
    if installed.exists() and installed.read_bytes() == wanted and (CHECKOUT / "brain/web/libraries").exists():
        return
    install(folder, "--editable", f"{CHECKOUT}[dev]")
    if install_semantic(folder, "onnx"):  # the tests build their model with onnx
        installed.write_bytes(wanted)


if __name__ == "__main__":
    folder = CHECKOUT / ".venv"
    install_if_outdated(folder)
    python = program(folder, "python")
    # Tests start brain hundreds of times, and each worker rewrites every test's asserts. Without bytecode, that work
    # would be repeated each time.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.call([python, "-m", "compileall", "-q", CHECKOUT / "brain"])
    if sys.argv[1:] != ["--install-only"]:
        # Tests spend some of their time waiting for other processes, so there is one more worker than cores.
        workers = ["-n", str(min((os.cpu_count() or 1) + 1, 16)), "--dist", "worksteal"]
        sys.exit(subprocess.call([python, "-m", "pytest", *workers, *sys.argv[1:]], cwd=CHECKOUT))
