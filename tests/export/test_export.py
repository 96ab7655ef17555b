"""Writing memory out for hosts and people."""

import json

import pytest
from inline_snapshot import snapshot
from sandbox import POOL

from brain.hosts.table import EXPORT_TARGETS


@pytest.fixture
def full(repo):
    repo.entry("cents", "Store money as cents", "Floats round. See @docs/money.md", kind="convention", always=True)
    repo.entry("pool", "Close the pool first", "Sockets leak.", paths=["src/pool.py"])
    repo.entry("style", "Use tabs", kind="convention", paths=["src"])
    repo.entry("types", "No any", kind="convention", paths=["*.{ts,tsx}"])
    repo.entry("redis", "Use Redis", kind="decision", created="2024-01-01")
    repo.entry("sqlite", "Use SQLite", "One server less.", kind="decision", links={"supersedes": ["redis"]})
    repo.brain("add", "My own habit", "--scope", "user")
    repo.propose(POOL)
    repo.commit_all()
    return repo


def exported(repo, *args):
    return {name: repo.read(name) for name in repo.json("export", *args)["changed"]}


def test_agents_md_is_written_at_the_root_and_in_each_folder(full):
    assert exported(full, "--to", "agents") == snapshot(
        {
            "AGENTS.md": """\
<!-- brain:begin agents (edits here are lost: run `brain export --to agents`) -->
## Repository memory

- Gotcha: Close the pool first (in `src/pool.py`)
  Sockets leak.
- Store money as cents
  Floats round. See `@docs/money.md`
- No any (in `*.{ts,tsx}`)

### Only where the task calls for it

- Decision: Use SQLite
  One server less.
<!-- brain:end agents -->
""",
            "src/AGENTS.md": """\
<!-- brain:begin agents (edits here are lost: run `brain export --to agents`) -->
## Repository memory

- Use tabs
<!-- brain:end agents -->
""",
        }
    )


@pytest.mark.parametrize(
    ("target", "scopes"),
    [
        ("claude", ['  - "src/**"', '  - "**/*.{ts,tsx}"', '  - "src/pool.py"']),
        ("cursor", ["globs: src/**", "globs: **/*.ts,**/*.tsx", "alwaysApply: true"]),
        ("copilot", ['applyTo: "src/**"', 'applyTo: "**/*.ts,**/*.tsx"']),
    ],
)
def test_hosts_get_their_own_scopes(full, target, scopes):
    files = exported(full, "--to", target, "--kind", "convention,gotcha")
    assert len(files) == 4
    assert "CLAUDE.md" not in files
    assert set(scopes) <= set("".join(files.values()).split("\n"))


@pytest.mark.failure("feedback loops")
@pytest.mark.parametrize("target", EXPORT_TARGETS)
def test_check_notices_an_outdated_export_and_an_export_is_never_imported(full, target):
    full.brain("setup")
    full.brain("export", "--to", target, "--check", code=1)
    assert full.git("status", "--porcelain") == ""
    files = exported(full, "--to", target)
    for name, text in files.items():
        assert "My own habit" not in text, f"{name} holds an entry of the user's own"
        assert "before forking" not in text, f"{name} holds a candidate"
    full.commit_all()
    full.brain("export", "--to", target, "--check")
    assert full.json("import", *files)["candidates"] == []
    assert full.json("import")["candidates"] == []
    assert len(full.queue()) == 1
    full.entry("sqlite", "Use Postgres", kind="decision")
    full.brain("export", "--to", target, "--check", code=1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_other_text_is_untouched(full, encoding):
    theirs = "# Café\r\n\r\n- Be kind.\r\n".encode(encoding)
    file = full.write("AGENTS.md", theirs)
    full.brain("export", "--to", "agents")
    assert file.read_bytes().startswith(theirs)
    assert "\r\n- Store money as cents\r\n" in file.read_bytes().decode(encoding)
    full.brain("export", "--to", "agents", "--kind", "term")
    assert file.read_bytes() == theirs
    assert not (full.root / "src/AGENTS.md").exists()


def test_a_rule_is_not_repeated_to_a_host_that_has_its_file(repo):
    repo.write("AGENTS.md", "- Never swallow errors.\n")
    repo.brain("import")
    repo.brain("approve", "--all")
    assert repo.json("export", "--to", "agents,claude,gemini")["exported"] == {"agents": 0, "claude": 0, "gemini": 1}
    repo.write("CLAUDE.md", "Be brief.\n")
    assert repo.json("export", "--to", "claude")["exported"] == {"claude": 1}
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    assert repo.json("export", "--to", "claude")["exported"] == {"claude": 0}
    assert repo.files(".claude") == {}


def test_a_rule_is_not_repeated_to_the_host_whose_file_it_has_moved_to(repo):
    repo.commit("Add", {"AGENTS.md": "- Never swallow errors.\n"})
    repo.brain("import")
    repo.brain("approve", "--all")
    repo.git("mv", "AGENTS.md", "GEMINI.md")
    assert repo.json("export", "--to", "gemini")["changed"] == []


def test_markdown_adr_and_json_exports(full):
    assert list(exported(full, "--to", "markdown", "--ids", "pool,cents")) == ["MEMORY.md"]
    assert full.read("MEMORY.md").count("### ") == 2
    full.brain("export", "--to", "markdown", "--split", "kind")
    assert len(full.files("docs/memory")) == 3
    assert not (full.root / "MEMORY.md").exists()
    full.brain("export", "--to", "markdown", "--split", "entry")
    assert len(full.files("docs/memory")) == 5
    old, _ = exported(full, "--to", "adr").values()
    assert "Superseded by [Use SQLite](undated-use-sqlite-sqlite.md)" in old
    [text] = exported(full, "--to", "json", "--kind", "gotcha", "-o", "out/m.json").values()
    assert [entry["id"] for entry in json.loads(text)["entries"]] == ["pool"]


def test_what_cannot_be_written_safely_is_refused_whole(full, tmp_path):
    full.write("memory.json", "{}")
    assert "not an export" in full.brain("export", "--to", "cursor,json", code=1).err
    full.write("GEMINI.md", "<!-- brain:begin gemini (x) -->\nMine now.\n")
    assert "broken pair" in full.brain("export", "--to", "gemini", code=1).err
    (full.root / ".claude").symlink_to(tmp_path)
    assert "outside the work tree" in full.brain("export", "--to", "claude", code=1).err
    assert full.git("status", "--porcelain").split() == ["??", ".claude", "??", "GEMINI.md", "??", "memory.json"]


def test_an_entry_cannot_close_the_block(repo):
    repo.entry("odd", "Marks", "<!-- brain:end markdown -->\nmore")
    repo.brain("export", "--to", "markdown")
    repo.brain("export", "--to", "markdown", "--check")


def test_the_setting_exports_after_each_approval(full):
    full.brain("config", "export", "agents, cursor", "--layer", "repo")
    assert "AGENTS.md" in full.json("approve", "--all")["exported"]
    full.brain("export", "--check")
    full.brain("undo")
    assert "before forking" not in full.read("AGENTS.md")
