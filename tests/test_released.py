"""What a release wrote still opens, and what it promised still holds. Each folder in `released/` is one release."""

import json
import re
import shutil
import tarfile
import time
from pathlib import Path

import pytest
from sandbox import CHECKOUT, ERRORS, Clone, titles

RELEASES = sorted(path.parent for path in Path(__file__).with_name("released").glob("*/store.tar.gz"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)

# In this order. The first ones only read; together they give each shape of JSON.
_LISTED = """list --status all|review|search pool|show RULE|why src/pool.py|define org|graph|history RULE|journal
|diff HEAD~3|tags list|plan list|plan board|thread list|session show|suggest-skills|stats|status|doctor|config|projects
|snapshot list|conversation-start --task workers|inject|start|route|preflight src/pool.py|check|impact src/pool.py
|topic tenant|context Pool.close|code symbol close|code deps src|lint|guide list|why src/pool.py:3 --history
|journal --session old|sweep|learn|learn --pull-requests --from .git/comments.json|extract-commit|import
|capture Gotcha:Hot|approve --safe|dismiss --all|undo|promote-candidates|add New|edit RULE --tag x|confirm RULE
|plan add Next|move RULE --to clone|share|share --dismissals|export --to json|claim lib|release|thread note Hello
|thread resume|session set slowly|feedback RULE wrong|restore|reindex|snapshot restore kept|init|setup --no-agent
|uninstall|show nothing"""
COMMANDS = [command.strip() for command in _LISTED.split("|")]

# What brain works out each time, and may come to judge or word otherwise.
JUDGED = ("concerns", "look_alikes", "safe", "confidence", "reason", "folded", "stated", "trial", "stale", "question")
# JSON objects whose keys are data, such as paths.
TABLES = (".why", ".depths", ".before", ".links", ".anchors", ".folded", ".tokens")


def unpacked(release, place):
    for name in ("home", "repo"):
        shutil.rmtree(place / name, ignore_errors=True)
    with tarfile.open(release / "store.tar.gz") as archive:
        archive.extractall(place, filter="data")
    return Clone(place / "repo")


def answers(repo, commands):
    return {command: repo.json(*command.split(), code=None) for command in commands}


def key_paths(found):
    """Each command's keys, and each key of what they hold. Tables whose keys are data are left out."""

    def below(value, path):
        if isinstance(value, list):
            yield from (line for item in value for line in below(item, f"{path}[]"))
        elif isinstance(value, dict) and not path.endswith(TABLES):
            # An entry has the same keys wherever it is, so they are listed once.
            path = ("candidate" if "standing" in value else "entry") if {"id", "kind", "body"} <= value.keys() else path
            for key, item in value.items():
                yield f"{path}.{key}"
                yield from below(item, f"{path}.{key}")

    return {line for command, answer in found.items() for line in below(answer, f"{command}: ")}


def with_keys_of(then, now):
    """An object without the keys that later versions have added, at any depth."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: with_keys_of(then[key], now[key]) for key in then}
    return now


@pytest.fixture
def held(release):
    return json.loads((release / "held.json").read_text())


@pytest.fixture
def old(release, held, tmp_path, monkeypatch):
    """The release's store, at the time when it was written, in a clone that has since been moved."""
    now, age = time.time, time.time() - held["time"]
    monkeypatch.setattr(time, "time", lambda: now() - age)
    monkeypatch.setattr(time, "time_ns", lambda: int(time.time() * 1e9))
    return unpacked(release, tmp_path)


def use_what_later_releases_store(old):
    queue = old.queue()
    assert [one["title"] for one in queue if one["question"]] == ["Pause between retries"]
    waiting = {candidate["title"]: candidate["id"] for candidate in queue}
    assert old.json("journal", "--session", "old")["events"]

    # The agent was asked about its commit, so its capture is the answer.
    old.brain("capture", f"Round each line first, as the invoice does. ({waiting['Round each line first']})")
    assert len(old.queue()) == len(waiting)

    old.brain("undo", waiting["Release locks"], "--rewording")
    assert {"Locks leak", "A crash keeps the mutex"} <= set(old.waiting())

    old.git("merge", "--no-edit", "amended@{1}")  # the commit as it was before the amend
    assert "Flush the log before exiting" in old.waiting()

    shallow = old.clone("shallow", "--depth", "1")  # here only an entry's imprint knows its lines
    shallow.write("src/pool.py", "SIZE = 1\n")
    assert [one["path"] for one in shallow.json("check", code=None)["undone"]] == ["src/pool.py"]


def test_there_is_a_release():
    assert RELEASES


@each_release
def test_its_entries_and_its_queue_open_whole(old, held):
    for name, command in (("entries", ["list", "--status", "all"]), ("candidates", ["review"])):
        now = {item["id"]: item for item in old.json(*command)[name]}
        stored = [{key: value for key, value in item.items() if key not in JUDGED} for item in held[name]]
        assert [with_keys_of(item, now[item["id"]]) for item in stored] == stored
    assert old.git("status", "--porcelain") == "M .brain/" + old.shown("RULE")["file"]


@each_release
def test_its_local_state_goes_on_working(old, release):
    assert old.json("capture", ERRORS)["known"][0]["standing"] == "dismissed"
    assert old.json("thread", "resume")["thread"]["next"] == ["Drain"]
    assert old.json("config", "budget")["settings"]["budget"]["value"] == 2000
    assert old.json("stats")["use"]["feedback"] == {"helped": 1}
    assert "constrained" in old.brain("journal").out
    if release.name != "0.1.0":
        use_what_later_releases_store(old)
    old.brain("undo")
    assert old.shown("RULE")["title"] == "No prints"
    old.brain("approve", "--all")
    assert "The cache outlives a deploy" in old.listed()
    old.brain("snapshot", "restore", "kept")
    assert "The cache outlives a deploy" in titles(old.queue())


@each_release
def test_its_json_keys_are_all_there(old, release):
    promised = set((release / "json.txt").read_text().splitlines())
    recorded = {line.partition(": ")[0] for line in promised}
    commands = [command for command in COMMANDS if command in recorded]
    assert sorted(promised - key_paths(answers(old, commands))) == []


@each_release
def test_its_commands_functions_and_tools_are_all_there(release):
    promised, offered = (
        set(file.read_text().splitlines()) for file in (release / "surface.txt", CHECKOUT / "tests/surface.txt")
    )
    assert sorted(promised - offered) == []
    # Nothing that it could leave out has become necessary.
    added = [
        line for line in offered - promised if line.endswith(" required") or re.fullmatch(r"api \w+\([^=]*\)", line)
    ]
    assert [
        line
        for line in added
        if any(other.startswith(re.split(r"\(| --| \w+ \w+ required", line)[0]) for other in promised)
    ] == []
