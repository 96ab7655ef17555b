"""Making a virtual environment with the standard library alone, for the scripts beside this one."""

import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
NEEDED = (3, 11)


def program(folder: Path, name: str) -> Path:
    return folder / "Scripts" / f"{name}.exe" if os.name == "nt" else folder / "bin" / name


def install(folder: Path, *requirements: str) -> None:
    """Create the environment if it is missing, and install into it."""
    if sys.version_info < NEEDED:
        sys.exit(f"brain needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    print(f"Installing into {folder} ...", flush=True)
    if not program(folder, "pip").exists() and subprocess.call([sys.executable, "-m", "venv", folder]):
        sys.exit("Could not create a virtual environment. On Debian and Ubuntu, install python3-venv.")
    if subprocess.call([program(folder, "python"), "-m", "pip", "install", "--quiet", *requirements]):
        sys.exit("pip could not install brain; its message is above.")
