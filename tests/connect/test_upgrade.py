"""`setup` upgrades the hosts' settings that 0.1.0 wrote.

`released_settings.json` has the files of a repository and a home, before and after that version's
`brain setup --agent …` and the same with `--user`. It ran in /example.
"""

import json
import re
from pathlib import Path

import pytest
from sandbox import POOL, Clone

from brain.connect import programs

RECORDED = json.loads(Path(__file__).with_name("released_settings.json").read_text(encoding="utf-8"))
HOSTS = {"claude", "codex", "cursor", "copilot", "gemini", "opencode", "windsurf"}
PROGRAM = "/example/my tools/git-brain"
MINE = {"type": "command", "command": "mine"}


@pytest.fixture
def released(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "ours", lambda: PROGRAM)
    monkeypatch.setattr(programs, "fault", lambda _program: "")  # as if /example were there
    for name, text in RECORDED["after"].items():
        is_record = name.endswith("/hosts.json")
        Clone(tmp_path).write(name, text.replace("/example", tmp_path.as_posix()) if is_record else text)
    return repo


def settings(folder):
    """The hosts' files in the repository and the home."""
    others = ("/.git/", "/.gitconfig", "/.brain/", "/brain/", "/src/")
    files = Clone(folder).files()
    return {name: data.decode() for name, data in files.items() if not any(part in name for part in others)}


def meaning(files):
    """An upgrade may leave the keys of a JSON file in another order than a new file has them."""
    return {
        name: json.loads(text) if name.endswith(".json") and "// " not in text else text for name, text in files.items()
    }


@pytest.mark.failure("hosts' settings")
def test_setup_upgrades_every_host_and_uninstall_is_still_exact(released, tmp_path):
    status = released.json("status")
    assert set(status["hosts"]) == HOSTS
    assert len(status["host_updates"]) == 2  # the project's, and the user's
    for command in ("status", "doctor"):
        assert re.search(r"`brain setup --agent claude,codex,\S+ --user` upgrades", released.brain(command).out)
    assert "due   hosts     Claude Code, Codex, " in released.brain("doctor").out
    assert status["next"].startswith("Upgrade the agents' settings")

    said = released.brain("setup", "--no-git-hook").out
    assert "upgraded Claude Code" in said
    assert said.count("which brain 0.1.0 lacks") == 1
    assert said.count("Codex skips new hooks") == 1
    assert released.json("status")["host_updates"] == []
    upgraded = settings(tmp_path)

    released.brain("uninstall", "--user")
    released.brain("uninstall")
    assert settings(tmp_path) == RECORDED["before"]

    for where in ([], ["--user"]):
        released.brain("setup", "--no-git-hook", "--agent", ",".join(HOSTS), *where)
    assert meaning(upgraded) == meaning(settings(tmp_path))


def test_hook_scripts_of_another_version_work_and_are_due(hooked):
    script = ".git/brain/hooks/common.sh"
    hooked.write(script, hooked.read(script).replace("git-brain", "brain"))  # as 0.1.0 had it
    hooked.commit(f"Fix\n\n{POOL}")
    review = hooked.json("review")
    assert len(review["candidates"]) == 1
    assert review["warnings"] == []
    status = hooked.json("status")
    assert status["hooks"] == "ok"
    assert status["next"] == "Run `brain setup`, to finish the upgrade."
    assert "due   hooks     The git hooks have the scripts of another version" in hooked.brain("doctor").out

    hooked.brain("setup")
    assert hooked.json("status")["hook_update"] == ""
    hooked.write(script, "")
    assert hooked.json("status")["hooks"] == "missing"


def test_uninstall_needs_no_upgrade(released, tmp_path):
    released.brain("uninstall", "--user")
    released.brain("uninstall")
    assert settings(tmp_path) == RECORDED["before"]


def test_a_teammates_setup_only_names_the_upgrade(released):
    released.commit_all()
    teammate = released.clone("teammate")
    assert re.search(r"`brain setup --agent claude,\S+` upgrades", teammate.brain("setup", "--no-git-hook").out)
    assert teammate.git("status", "--porcelain") == ""


def test_what_the_user_changed_is_kept(released):
    def hooks():
        return json.loads(released.read(".claude/settings.json"))["hooks"]

    changed = hooks()
    group = changed["PreToolUse"][1]
    group["hooks"][0]["timeout"] = 30
    group["hooks"].append(MINE)
    changed["SessionStart"][0]["hooks"][0]["command"] = "uv run brain hook claude"
    released.write(".claude/settings.json", json.dumps({"hooks": changed}))

    released.brain("setup", "--no-git-hook", "--agent", "claude")
    *theirs, ours = hooks()["PreToolUse"]
    assert theirs == [{"matcher": "Bash", "hooks": [MINE]}, {"matcher": group["matcher"], "hooks": [MINE]}]
    assert "Bash" in ours["matcher"]
    assert ours["hooks"] == [{"type": "command", "command": "git-brain hook claude; exit 0", "timeout": 30}]
    assert hooks()["SessionStart"] == changed["SessionStart"]
    assert released.json("setup", "--no-git-hook", "--agent", "claude")["changes"] == []

    released.brain("uninstall", "--agent", "claude")
    assert hooks() == {"PreToolUse": theirs}


def test_uninstall_takes_our_hook_out_of_a_shared_group(repo):
    repo.brain("setup", "--no-git-hook", "--agent", "codex")
    written = json.loads(repo.read(".codex/hooks.json"))
    written["hooks"]["SessionStart"][0]["hooks"].append(MINE)
    repo.write(".codex/hooks.json", json.dumps(written))
    repo.brain("uninstall")
    assert json.loads(repo.read(".codex/hooks.json")) == {"hooks": {"SessionStart": [{"hooks": [MINE]}]}}
