"""Entry files as people write them, and the index that follows them."""

import os
from dataclasses import replace

import pytest
import yaml
from sandbox import Clone

from brain.model import entry_format
from brain.model.entry import Entry

AWKWARD = [
    "no",
    "1.10",
    "0123456",
    "12:30",
    "2026-01-02",
    "null",
    "~",
    "1e3",
    "a: b",
    "a #b",
    "*.py",
    "[x]",
    '"q"',
    "it's",
    "---",
    "- x",
    "日本語",
    "a\\b",
    "x:",
    "@me",
    "😀",
]


@pytest.mark.failure("frontmatter")
def test_a_title_alone_is_an_entry(repo):
    repo.write(".brain/decisions/Use-UTC.md", "---\ntitle: Use UTC\n---\n")
    repo.write(".brain/decisions/README.md", "What belongs here.\n")
    found = repo.json("show", "use-utc")
    [entry] = found["entries"]
    assert entry["id"] == "Use-UTC"
    assert entry["kind"] == "decision"
    assert entry["status"] == "active"
    assert repo.listed() == ["Use UTC"]
    assert repo.json("list")["problems"] == []


@pytest.mark.failure("frontmatter")
@pytest.mark.parametrize("text", AWKWARD)
def test_what_we_write_reads_back_the_same_in_any_yaml_reader(text):
    entry = Entry(id="01234567", title=text, tags=[text], anchors={text: text}, body=f"---\n{text}")
    written = entry_format.render(entry)
    assert entry_format.parse(written, "note") == entry
    assert yaml.safe_load(entry_format.split(written)[0]) == entry_format.frontmatter_of(entry)
    edited = entry_format.update(
        entry_format.render(replace(entry, title="Old", tags=[])), {"title": text, "tags": [text]}
    )
    assert entry_format.parse(edited, "note") == entry
    assert yaml.safe_load(entry_format.split(edited)[0]) == entry_format.frontmatter_of(entry)


@pytest.mark.failure("YAML eats text")
@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("title: Never use #pragma once", "title", "Never use #pragma once"),
        ("title: Café lines that start with # are skipped", "title", "Café lines that start with # are skipped"),
        ("title: #412 broke the pool", "title", "#412 broke the pool"),
        ("title: !important is banned", "title", "!important is banned"),
        ("title: &mut self is needed", "title", "&mut self is needed"),
        ("title: Fix #12  # kept", "title", "Fix #12"),
        ("title: 'Use UTC' # kept", "title", "Use UTC"),
        ("title: >\n  Use #pragma\n  title: no #1", "title", "Use #pragma title: no #1"),
        ("title: T\ncheck:\n  forbid: #pragma once", "check", {"forbid": "#pragma once"}),
        ("title: T\nsymbols:\n  - #size # kept\n  - close", "symbols", ["#size", "close"]),
        ("title: T\npaths: a,b.py, src/*.{c, h} # kept", "paths", ["a,b.py", "src/*.{c, h}"]),
        ("title: Guard headers,\n  not #pragma once  # kept", "title", "Guard headers, not #pragma once"),
        ("title: Never use\n  #pragma once\ntags: [c]", "title", "Never use #pragma once"),
        ("title:\n  Never use #pragma once", "title", "Never use #pragma once"),
        ("title: !important\n  is banned\n  # kept", "title", "!important is banned"),
        ("title: T\npaths:\n  - notes/Day #1.md # kept\n  - a.py #kept", "paths", ["notes/Day #1.md", "a.py"]),
        ("title: T\npaths: [\n  a.py,\n  notes/Day #1.md,\n]", "paths", ["a.py", "notes/Day #1.md"]),
        ("title: T\npaths: notes/Day #1", "paths", ["notes/Day #1"]),
        ("title: T\ntags: # kept\n  - db", "tags", ["db"]),
        ("title: T\nimportance: high #kept", "importance", "high"),
    ],
)
def test_yaml_drops_nothing_that_was_typed_and_an_edit_keeps_it(line, field, value):
    text = f"---\n{line}\n---\n"
    assert getattr(entry_format.parse(text, "note"), field) == value
    edited = entry_format.update(text, {"status": "retired"})
    assert getattr(entry_format.parse(edited, "note"), field) == value
    assert edited.count("kept") == text.count("kept")


@pytest.mark.failure("YAML eats text")
def test_a_value_that_yaml_would_lose_is_named(repo):
    repo.write(".brain/notes/twice.md", "---\ntitle: T\npaths: [a]\npaths: [b]\n---\n")
    repo.write(".brain/notes/nested.md", "---\ntitle: T\nlinks: {fixes: [a], fixes: [b]}\n---\n")
    repo.write(".brain/notes/escape.md", '---\ntitle: T\ncheck: "\\bprint\\b"\n---\n')
    repo.write(".brain/notes/same.md", "---\ntitle: Same\ntitle: Same\n---\n")
    result = repo.brain("list")
    assert "Same" in result.out
    assert "twice.md: its frontmatter gives `paths` a second value at line 4" in result.err
    assert "nested.md: its frontmatter gives `fixes`" in result.err
    assert "escape.md: `check`" in result.err


def test_an_edit_changes_only_its_own_lines():
    text = "---\ntitle: 'Old'\n# why\nmine:\n  - 0123\n  - no  # really\nwhen: 2026-13-45\nempty:\n---\nBody.\n"
    assert entry_format.update(text, {"status": "retired"}) == text.replace("when:", "status: retired\nwhen:")


@pytest.mark.failure("frontmatter")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_stays_text_however_it_is_saved(repo, encoding):
    repo.entry("other", "Other")
    repo.write(
        ".brain/notes/n.md",
        "---\r\nid: 0123456\r\ntitle:\xa0no\r\ntags: [1.10, 12:30]\r\ncontent: x\r\n---\r\nCafé\r\n".encode(encoding),
    )
    before = repo.files(".brain")
    entry = repo.shown("0123456")
    assert entry["id"] == "0123456"
    assert entry["title"] == "no"
    assert entry["tags"] == ["1.10", "12:30"]
    assert entry["body"] == "Café"
    assert sorted(repo.listed()) == ["Other", "no"]
    assert repo.json("list")["problems"] == []
    assert repo.files(".brain") == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Just text\n", "no frontmatter"),
        ("---\ntitle: x\n", "no closing"),
        ("---\ntitle: a: b\n---\n", "not valid YAML at line 2"),
        ("---\n- a\n---\n", "not a list of `key: value`"),
        ("---\ntags: [a]\n---\n", "no `title`"),
        ("---\ntitle: x\nstatus: gone\n---\n", "`status`"),
        ("---\ntitle: x\ncreated: 2026-13-45\n---\n", "`created`"),
        ("---\ntitle: x\nid: ../x\n---\n", "`id`"),
        ("---\ntitle: x\npaths: [../../etc]\n---\n", "outside the repository"),
        ("---\ntitle: &a x\ntags: [*a]\n---\n", "alias"),
        ("---\ntitle: x\nversion: 2\n---\n", "format version 2"),
        ("---\ntitle: x\n---\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "conflict markers"),
        ("---\ntitle: Привет всем\n---\n".encode("cp1251"), "encoding is ambiguous"),
    ],
)
def test_a_broken_file_is_named_and_the_others_work(repo, content, cause):
    repo.entry("good", "Good")
    before = repo.write(".brain/gotchas/bad.md", content).read_bytes()
    result = repo.brain("list")
    assert "Good" in result.out
    assert "bad.md" in result.err
    assert cause in result.err
    assert cause in repo.brain("show", "bad", code=1).err
    assert (repo.root / ".brain/gotchas/bad.md").read_bytes() == before


def test_a_link_is_not_followed(repo, tmp_path):
    (repo.root / ".brain/notes").mkdir()
    (repo.root / ".brain/notes/x.md").symlink_to(Clone(tmp_path).write("outside.md", "---\ntitle: Private\n---\n"))
    assert repo.listed() == []
    assert "is a link" in repo.brain("list").err


def test_duplicate_ids_are_withheld_and_nearer_scopes_win(repo, home):
    Clone(home).write(".local/share/brain/entries/notes/same.md", "---\ntitle: User\n---\n")
    assert repo.listed() == ["User"]
    repo.write(".git/brain/entries/notes/same.md", "---\ntitle: Clone\n---\n")
    assert repo.listed() == ["Clone"]
    repo.entry("same", "Repo")
    assert repo.listed() == ["Repo"]
    twin = repo.entry("twin", "Twin", id="SAME")
    assert repo.listed() == []
    assert len(repo.json("list")["problems"]) == 2
    twin.unlink()
    assert repo.listed() == ["Repo"]


@pytest.mark.failure("index drift")
def test_each_read_matches_the_files(repo, monkeypatch):
    monkeypatch.setattr("brain.store.stamps._SETTLED_NS", 0)  # trust file status at once, as for old files
    file = repo.entry("a", "First")
    repo.commit_all()
    assert repo.listed() == ["First"]
    stat = file.stat()
    repo.entry("a", "Fresh")
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert repo.listed() == ["Fresh"]
    repo.git("checkout", "-qf", "HEAD~")
    assert repo.listed() == []
    repo.git("checkout", "-q", "main")
    index = repo.root / ".git/brain/index.db"
    for how, damage in {
        "replaced": lambda data: b"junk" * 999,
        "cut short": lambda data: data[:5000],
        "overwritten after its first page": lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    }.items():
        assert repo.listed() == ["First"], f"before the index was {how}"
        index.write_bytes(damage(index.read_bytes()))
        assert repo.json("search", "first")["entries"][0]["title"] == "First", f"after the index was {how}"


def test_reads_work_where_the_index_cannot_be_written(repo):
    repo.entry("a", "First")
    for name in ("index.db", "conversations.db"):
        (repo.root / ".git/brain" / name).unlink(missing_ok=True)
        (repo.root / ".git/brain" / name).mkdir()
    assert "First" in repo.brain("conversation-start").out


@pytest.mark.parametrize("comment", ["", " # checked in March"])
def test_new_fingerprints_leave_the_rest_of_a_file_alone(comment):
    text = f'---\n# Ours.\ntitle: Pool\nanchors: {{"a.py::f": "1:00"}}{comment}\nowner:   db\n---\nWhy.\n'
    edited = entry_format.update(text, {"anchors": {"a.py::f": "1:ff"}})
    assert entry_format.parse(edited, "gotcha").anchors == {"a.py::f": "1:ff"}
    assert edited.startswith("---\n# Ours.\ntitle: Pool\nanchors: ")
    assert comment in edited
    assert comment or edited == text.replace("1:00", "1:ff")


def test_comments_in_and_after_a_changed_block_are_kept():
    text = """---
title: Pool
symbols:
  - gone
  # The one that matters.
  - f
anchors:
  "a.py::f": "1:00"  # checked in March
  "a.py::gone": "1:11"
# Ask them first.
owner: db
imprint:
  a.py: "1:AAAAAA/"
# The end.
---
"""
    edited = entry_format.update(text, {"symbols": ["f"], "anchors": {"a.py::f": "1:ff"}, "imprint": {}})
    entry = entry_format.parse(edited, "gotcha")
    assert (entry.symbols, entry.anchors, entry.imprint) == (["f"], {"a.py::f": "1:ff"}, {})
    for kept in (
        "# The one that matters.\n  - f\n",
        "# checked in March\n",
        "# Ask them first.\nowner",
        "# The end.\n",
    ):
        assert edited.count(kept) == 1
