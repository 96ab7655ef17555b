"""Importing rule files."""

from sandbox import titles

RULES = """\
# Guidelines

## Testing

- Never call the network in tests.
- Always format before you commit:

  ```sh
  # not a heading
  make format
  ```
"""


def test_each_rule_is_a_candidate_with_its_lines(repo):
    repo.commit("Add rules", {"AGENTS.md": RULES, "web/CLAUDE.md": "Use pnpm, never npm.\n"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    network, formatting, nested = repo.json("import")["candidates"]
    assert (network["source"], network["always"]) == ({"file": "AGENTS.md", "lines": "5"}, True)
    assert "make format" in formatting["body"]
    assert (nested["paths"], nested["always"]) == (["web"], False)


def test_importing_again_proposes_nothing(repo):
    repo.write("AGENTS.md", RULES)
    first, _ = repo.json("import")["candidates"]
    repo.brain("dismiss", first["id"])
    repo.brain("approve", "--all")
    repo.write("AGENTS.md", "\n\n" + RULES.replace("call the ", "call\n  the "))
    assert repo.json("import")["candidates"] == []


def test_one_bad_file_does_not_stop_the_others(repo, tmp_path):
    repo.write("AGENTS.md", b"\x00\x01\x02\xff\x00\x00\x07")
    repo.write("a/CLAUDE.md", "- Never edit generated files.\r\n".encode("utf-16"))
    (tmp_path / "private.md").write_text("- Always keep this private.\n")
    (repo.root / "CLAUDE.md").symlink_to(tmp_path / "private.md")
    result = repo.json("import", code=1)
    assert titles(result["candidates"]) == ["Never edit generated files"]
    assert [problem["file"] for problem in result["problems"]] == ["AGENTS.md", "CLAUDE.md"]
