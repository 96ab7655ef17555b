import gc
import os
import shutil
import sys
import time
from pathlib import Path

import needs
import pytest
from sandbox import Clone

from brain.hosts.table import HOSTS
from brain.store import registry


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail each test that would be skipped, as CI does.")


def pytest_collection_modifyitems(items):
    """The longest tests go first. At the end of a parallel run, one of them would leave the other cores idle."""
    items.sort(key=lambda item: item.path.parent.name not in ("whole", "docs"))


def pytest_collection_finish():
    """Spare the garbage collector from looking through all that has been imported, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        needs.skip_without(*mark.args)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return refuse_skip((yield), collector.config)


def refuse_skip(report, config):
    """Under --no-skips, turn a skipped test or file into a failure that gives the skip's reason."""
    if report.skipped and config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        _file, _line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"{reason.removeprefix('Skipped: ')} (--no-skips makes this a failure)"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A HOME of its own for each test, and none of the developer's git, editor or brain settings."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "BRAIN_", "PRE_COMMIT", "LEFTHOOK")) or name in ("EDITOR", "VISUAL", "CI"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "HF_HOME", "HF_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    # Setup would connect whichever hosts the developer has installed.
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name, **options: None if name in HOSTS else which(name, **options))
    (folder / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main\n")
    return folder


@pytest.fixture
def plain(tmp_path):
    """A repository with one commit, in which brain has never run."""
    clone = Clone.create(tmp_path / "repo")
    clone.commit("Start", {"src/pool.py": "SIZE = 1\n"})
    return clone


@pytest.fixture
def repo(plain, tmp_path_factory):
    """With a committed `.brain/`, and no hooks. Most tests want one, so it is set up once and then copied."""
    original = tmp_path_factory.getbasetemp() / "original-repo"
    if original.exists():
        shutil.rmtree(plain.root)
        shutil.copytree(original, plain.root)
        plain.git("update-index", "--refresh")
        registry.note(plain.root)
    else:
        plain.brain("setup", "--no-git-hook")
        plain.commit_all()
        shutil.copytree(plain.root, original, ignore=shutil.ignore_patterns("*.sample"))
    return plain


@pytest.fixture
def hooked(plain):
    """With a committed `.brain/`, and the hooks."""
    plain.brain("init")
    plain.commit_all()
    plain.brain("setup")
    return plain


@pytest.fixture
def later(monkeypatch):
    """Moves this process's clock forward by some hours."""

    def by(hours):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + hours * 3600)

    return by


@pytest.fixture
def anyio_backend():
    return "asyncio"
