"""The extras and programs that some tests need and a developer may lack.

A test names one with `@pytest.mark.needs("chromium")`, and is skipped where it is missing. `.ci/run` passes
`--no-skips`, which makes every skip a failure. The `dev` extra is not listed: `scripts/test.py` stops without it.
"""

import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

import pytest
from sandbox import CHECKOUT


@cache
def chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@cache
def firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@cache
def git_with_reftable():
    """The git on PATH if it is new enough, or else the one that `.ci/run` installs beside the tests' packages."""
    for git in filter(None, (shutil.which("git"), shutil.which("git", path=CHECKOUT / ".venv/git/bin"))):
        usage = subprocess.run([git, "init", "-h"], capture_output=True, text=True)
        if "ref-format" in usage.stdout + usage.stderr:
            return git
    return None


@cache
def program(name):
    """The one on PATH, or else the one that `.ci/run` installs beside the tests' packages."""
    return shutil.which(name) or shutil.which(name, path=CHECKOUT / ".venv/forges/bin")


class Need(NamedTuple):
    is_there: Callable[[], object]
    how_to_get: str


def _library(module, package):
    return Need(lambda: find_spec(module), f"Run `.venv/bin/pip install {package}`.")


def _program(name):
    how = "Put it on PATH, or run `micromamba create -p .venv/forges -c conda-forge gh glab actionlint`."
    return Need(lambda: program(name), how)


NEEDS = {
    "huggingface_hub": _library("huggingface_hub", "-e '.[semantic]'"),
    "onnxruntime": _library("onnxruntime", "-e '.[semantic]'"),
    "tokenizers": _library("tokenizers", "-e '.[semantic]'"),
    "onnx": _library("onnx", "onnx"),
    "chromium": Need(chromium, "Put Chromium or Chrome on PATH: `apt-get install chromium`."),
    "firefox": Need(firefox, "Put Firefox on PATH: `apt-get install firefox-esr`."),
    "perl": Need(lambda: shutil.which("perl"), "Put it on PATH: `apt-get install perl`."),
    "gh": _program("gh"),
    "glab": _program("glab"),
    "actionlint": _program("actionlint"),
    "git 2.45": Need(git_with_reftable, "Upgrade git, or run `micromamba create -p .venv/git -c conda-forge git`."),
    "brain/web/libraries": Need(
        lambda: any(CHECKOUT.glob("brain/web/libraries/*.js")),
        "Install npm, then run `python3 scripts/test.py`, whose build fetches the page's libraries.",
    ),
}


def skip_without(*names):
    """Skip the running test if any of these is missing, and say how to get each. A fixture may call this too."""
    __tracebackhide__ = True
    if missing := [name for name in names if not NEEDS[name].is_there()]:
        pytest.skip(" ".join(f"{name} is missing. {NEEDS[name].how_to_get}" for name in missing))
