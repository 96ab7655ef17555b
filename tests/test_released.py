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
COMMANDS = """list --status all|review|search pool|show RULE|why src/pool.py|define org|graph|history RULE|journal
|diff HEAD~3|tags list|plan list|plan board|thread list|session show|suggest-skills|stats|status|doctor|config|projects
|snapshot list|conversation-start --task workers|inject|start|route|preflight src/pool.py|check|impact src/pool.py
|topic tenant|context Pool.close|code symbol close|code deps src|lint|guide list|sweep|learn|extract-commit|import
|capture Gotcha:Hot|approve --safe|dismiss --all|undo|promote-candidates|add New|edit RULE --tag x|confirm RULE
|plan add Next|move RULE --to clone|share|export --to json|claim lib|release|thread note Hello|thread resume
|session set slowly|feedback RULE wrong|restore|reindex|snapshot restore kept|init|setup --no-agent|uninstall
|show nothing"""


def unpacked(release, place):
    for name in ("home", "repo"):
        shutil.rmtree(place / name, ignore_errors=True)
    with tarfile.open(release / "store.tar.gz") as archive:
        archive.extractall(place, filter="data")
    return Clone(place / "repo")


def answers(repo):
    commands = [" ".join(command.split()) for command in COMMANDS.split("|")]
    return {command: repo.json(*command.split(), code=None) for command in commands}


def key_paths(found):
    """Each command's keys, and each key of what they hold. Tables whose keys are data are left out."""

    def below(value, path):
        if isinstance(value, list):
            yield from (line for item in value for line in below(item, f"{path}[]"))
        elif isinstance(value, dict) and not path.endswith((".why", ".depths", ".before", ".links", ".anchors")):
            # An entry has the same keys wherever it is, so they are listed once.
            path = ("candidate" if "standing" in value else "entry") if {"id", "kind", "body"} <= value.keys() else path
            for key, item in value.items():
                yield f"{path}.{key}"
                yield from below(item, f"{path}.{key}")

    return {line for command, answer in found.items() for line in below(answer, f"{command}: ")}


@pytest.fixture
def held(release):
    return json.loads((release / "held.json").read_text())


@pytest.fixture
def old(release, held, tmp_path, monkeypatch):
    """The release's store, at the time when it was written, in a clone that has since been moved."""
    now, then = time.time, time.time() - held["time"]
    monkeypatch.setattr(time, "time", lambda: now() - then)
    return unpacked(release, tmp_path)


def test_there_is_a_release():
    assert RELEASES


@each_release
def test_its_entries_and_its_queue_open_whole(old, held):
    for name, command in (("entries", ["list", "--status", "all"]), ("candidates", ["review"])):
        now = {item["id"]: item for item in old.json(*command)[name]}
        judged = ("concerns", "look_alikes", "safe", "confidence", "reason")
        stored = [{key: value for key, value in item.items() if key not in judged} for item in held[name]]
        assert [{key: now[item["id"]][key] for key in item} for item in stored] == stored
    assert old.git("status", "--porcelain") == "M .brain/" + old.shown("RULE")["file"]


@each_release
def test_its_local_state_goes_on_working(old):
    assert old.json("capture", ERRORS)["known"][0]["standing"] == "dismissed"
    assert old.json("thread", "resume")["thread"]["next"] == ["Drain"]
    assert old.json("config", "budget")["settings"]["budget"]["value"] == 2000
    assert old.json("stats")["use"]["feedback"] == {"helped": 1}
    assert "constrained" in old.brain("journal").out
    old.brain("undo")
    assert old.shown("RULE")["title"] == "No prints"
    old.brain("approve", "--all")
    assert "The cache outlives a deploy" in old.listed()
    old.brain("snapshot", "restore", "kept")
    assert "The cache outlives a deploy" in titles(old.queue())


@each_release
def test_its_json_keys_are_all_there(old, release):
    promised = set((release / "json.txt").read_text().splitlines())
    assert sorted(promised - key_paths(answers(old))) == []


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
