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


def install_semantic(folder: Path, *also: str) -> bool:
    """Add the packages of the `semantic` extra, if this Python and machine have wheels. brain works without them."""
    import tomllib  # only after `install` has checked that this Python has it

    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    packages = [*project["optional-dependencies"]["semantic"], *also]
    if subprocess.call(
        [program(folder, "python"), "-m", "pip", "install", "--quiet", "--only-binary=:all:", *packages]
    ):
        print("pip could not install the `semantic` extra, so brain will rank by words alone.", file=sys.stderr)
        return False
    return True
