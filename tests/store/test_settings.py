"""The layers of settings, and config files that are odd or broken."""

import pytest


def test_later_layers_win(repo, home, monkeypatch):
    assert repo.setting("budget") == (1200, "default")
    repo.write(".brain/presets/lean.toml", 'promotion = "by-id"\nbudget = 300\n')
    repo.brain("config", "workflow", "lean")
    assert repo.setting("budget") == (300, "preset")
    assert repo.setting("promotion") == ("by-id", "preset")
    for value, layer in enumerate(("user", "repo", "clone"), 400):
        repo.brain("config", "budget", str(value), "--layer", layer)
        assert repo.setting("budget") == (value, layer)
    repo.brain("config", "budget", "--unset")
    assert repo.setting("budget") == (401, "repo")
    monkeypatch.setenv("BRAIN_BUDGET", "500")
    assert repo.setting("budget") == (500, "environment")
    assert "# The team's settings" in repo.read(".brain/config.toml")


def test_a_repository_cannot_loosen_the_gate(repo, monkeypatch):
    repo.write(".brain/presets/ultra-safe-manual.toml", 'promotion = "automatic"\n')
    repo.write(
        ".brain/config.toml", 'workflow = "automation-first"\nallow_auto_promotion = true\nallow_agent_approval = true'
    )
    monkeypatch.setenv("BRAIN_ALLOW_AGENT_APPROVAL", "true")
    assert repo.setting("allow_auto_promotion") == (False, "default")
    assert repo.setting("allow_agent_approval") == (False, "default")
    repo.brain("config", "workflow", "ultra-safe-manual", "--layer", "user")
    assert repo.setting("workflow") == ("ultra-safe-manual", "user")
    assert repo.setting("promotion") == ("by-id", "preset")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_as_windows_saves_it(repo, encoding):
    repo.write(".brain/config.toml", "# café\r\nbudget = 700\r\n".encode(encoding))
    assert repo.setting("budget") == (700, "repo")


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("budget = ", "not valid TOML"),
        ('budget = "lots"', "`budget` is 'lots', but must be a whole number"),
        ('workflow = "../../evil"', "no preset called '../../evil'"),
        ("version = 2", "format version 2"),
    ],
)
@pytest.mark.parametrize("command", ["setup", "status", "review", "list"])
def test_a_broken_config_is_named_and_left_alone(repo, config, cause, command):
    repo.write(".brain/config.toml", config)
    said = repo.brain(command, code=1).err
    assert ".brain/config.toml" in said
    assert cause in said
    assert repo.read(".brain/config.toml") == config


@pytest.mark.parametrize("damage", [None, "", "[1]", '{"x": 1}', "\0"])
def test_kept_settings_follow_their_files_and_survive_damage(repo, damage):
    repo.brain("reindex")
    for budget in (300, 400, 300):
        repo.write(".brain/config.toml", f"budget = {budget}\n")
        assert repo.setting("budget") == (budget, "repo")
        assert f"budget = {budget}" in repo.read(".git/brain/parsed-settings.json")
        if damage is not None:
            repo.write(".git/brain/parsed-settings.json", damage)
        assert repo.setting("budget") == (budget, "repo")
