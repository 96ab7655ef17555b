"""Entries stay true to their code."""

from dataclasses import replace
from typing import NamedTuple

import pytest
from inline_snapshot import snapshot
from sandbox import POOL

from brain import api
from brain.code import fingerprint
from brain.review import doubts
from brain.store import stamps

CLOSE = """\
class Pool:
    def close(self, timeout):
        for socket in self.sockets:
            socket.shutdown("both", timeout)
        self.sockets.clear()
        self.closed = True
"""
OPEN = "".join(f"\n    def open{n}(self, address):\n        return connect(address, retries={n})\n" for n in range(9))
REFORMATTED = CLOSE.replace(
    '("both", timeout)', "(\n                'both',  # all of it\n                timeout,\n            )"
)
REWRITTEN = "class Pool:\n    def close(self):\n        return await_all(map(Worker.stop, registry.workers())) or 0\n"


@pytest.fixture
def cited(hooked):
    hooked.commit("Add", {"src/pool.py": CLOSE.replace("        self.closed = True\n", "") + OPEN})
    hooked.commit(f"Fix\n\n{POOL}", {"src/pool.py": CLOSE + OPEN})
    [entry] = hooked.json("approve", "--all")["entries"]
    assert entry["symbols"] == ["Pool.close"]
    assert list(entry["anchors"]) == ["src/pool.py::Pool.close"]
    hooked.commit_all()
    return hooked


class Served(NamedTuple):
    warnings: list[str]  # one for each entry that was served: why it may be out of date, or ""
    withheld: int = 0


WITHOUT_WARNING = Served(warnings=[""])
WITHHELD = Served(warnings=[], withheld=1)


def served(clone, *args):
    answer = clone.json("conversation-start", *(args or ["--task", "close the pool before forking"]))
    return Served([entry["stale"] for entry in answer["entries"]], answer["withheld"])


def proposed(clone):
    return [(candidate["action"], candidate["reason"].partition(";")[0]) for candidate in clone.queue()]


def test_version_1_of_the_fingerprint_never_changes():
    assert fingerprint.of("a.py", CLOSE.encode()) == snapshot("1:eaa4a7cb3f2583d91b8b62b8ddff952a45b5f01b3c09c924")


@pytest.mark.parametrize("text", ["import os\n\n\n" + CLOSE + OPEN, REFORMATTED, CLOSE.replace("True", "time()")])
def test_moved_lines_reformatting_and_small_edits_leave_it_valid(cited, text):
    cited.commit("Tidy", {"src/pool.py": text})
    assert served(cited) == WITHOUT_WARNING
    assert proposed(cited) == []


@pytest.mark.parametrize("move", [("src/pool.py", "src/workers.py"), ("src", "lib")])
def test_a_rename_leaves_it_valid_and_is_followed(cited, move):
    new = "src/pool.py".replace(*move)
    cited.git("mv", *move)
    assert served(cited) == WITHOUT_WARNING
    cited.commit("Move", {})
    [candidate] = cited.queue()
    assert candidate["diff"] == ["- paths: [src/pool.py]", f"+ paths: [{new}]"]
    assert served(cited, "--path", new) == WITHOUT_WARNING
    cited.brain("sweep", "--check")
    [entry] = cited.json("approve", "--all")["entries"]
    assert list(entry["anchors"]) == [f"{new}::Pool.close"]
    assert cited.json("sweep")["candidates"] == []


@pytest.mark.failure("stale memory")
def test_a_function_is_followed_until_it_is_deleted(cited):
    cited.commit("Tidy", {"src/pool.py": f"import os\n\n\n{CLOSE}{OPEN}"})
    assert served(cited) == WITHOUT_WARNING
    cited.git("mv", "src/pool.py", "src/workers.py")
    cited.commit("Move", {})
    assert served(cited) == WITHOUT_WARNING
    cited.commit("Drop the function", {"src/workers.py": f"import os\n\n\nclass Pool:{OPEN}"})
    assert "May be out of date: Pool.close is gone" in cited.context("--task", "close the pool before forking")
    cited.git("rm", "-q", "src/workers.py")
    cited.commit("Drop the file", {})
    assert served(cited) == WITHHELD


def test_a_symbol_that_moves_to_another_file_is_followed(cited):
    cited.commit("Split", {"src/pool.py": "class Pool:" + OPEN, "src/closing.py": CLOSE})
    assert served(cited) == WITHOUT_WARNING
    assert list(cited.queue()[0]["anchors"]) == ["src/closing.py::Pool.close"]
    assert served(cited, "--path", "src/closing.py") == WITHOUT_WARNING
    assert len(cited.json("why", "src/closing.py")["entries"]) == 1


def test_a_method_of_a_renamed_class_is_followed(cited):
    cited.commit("Rename", {"src/pool.py": (CLOSE + OPEN).replace("Pool", "Sockets")})
    assert served(cited) == WITHOUT_WARNING
    assert cited.queue()[0]["symbols"] == ["Sockets.close"]


def test_rewritten_code_warns_until_a_person_confirms(cited):
    cited.commit("Rework", {"src/pool.py": REWRITTEN + OPEN})
    for which in ("first", "second"):
        assert served(cited) == Served(warnings=["Pool.close has been largely rewritten"]), f"the {which} conversation"
    assert "May be out of date" in cited.brain("conversation-start").out
    assert proposed(cited) == [("amend", "Pool.close has been largely rewritten")]
    assert cited.git("status", "--porcelain") == ""
    cited.brain("confirm", cited.json("list")["entries"][0]["id"])
    assert served(cited) == WITHOUT_WARNING
    assert proposed(cited) == []
    cited.brain("undo")
    assert served(cited).warnings != [""]


def test_a_dismissed_correction_stays_dismissed_and_an_obsolete_one_goes(cited):
    cited.commit("Rework", {"src/pool.py": REWRITTEN})
    cited.git("revert", "--no-edit", "HEAD")
    assert proposed(cited) == []
    cited.commit("Rework", {"src/pool.py": REWRITTEN})
    cited.brain("dismiss", "--all")
    cited.commit("More", {"src/pool.py": REWRITTEN.replace("or 0", "or 1")})
    assert cited.json("gc")["candidates"] == []
    assert proposed(cited) == []


@pytest.mark.parametrize(
    ("text", "warning", "action", "more"),
    [
        ("class Pool:" + OPEN, "Pool.close is gone", "retire", ", and its code was not found in another file"),
        (CLOSE.replace("def close", "def drain") + OPEN, "Pool.close seems to have become Pool.drain", "amend", ""),
    ],
)
def test_a_symbol_that_is_gone_is_marked(cited, text, warning, action, more):
    cited.commit("Drop", {"src/pool.py": text})
    assert served(cited) == Served(warnings=[warning])
    assert proposed(cited) == [(action, warning + more)]


def test_when_all_is_gone_it_is_withheld_on_that_branch_only(cited):
    cited.git("switch", "-qc", "without")
    cited.git("rm", "-q", "src/pool.py")
    cited.commit("Drop", {})
    assert served(cited) == WITHHELD
    assert "src/pool.py" in cited.brain("sweep", "--check", code=1).out
    assert cited.clone("ci", "--depth=1").brain("sweep", "--check", code=1)
    assert "is gone" in cited.brain("confirm", cited.json("list")["entries"][0]["id"], code=1).err
    cited.git("switch", "-q", "main")
    assert served(cited) == WITHOUT_WARNING
    assert proposed(cited) == []


def test_a_pull_is_swept_but_not_captured(cited):
    theirs = cited.clone("theirs")
    theirs.commit("Gotcha: Workers stop themselves.", {"src/pool.py": REWRITTEN})
    cited.git("pull", "-q", str(theirs.root), "main")
    assert [action for action, _ in proposed(cited)] == ["amend"]


def test_without_a_fingerprint_only_existence_is_checked(repo):
    repo.commit("Add", {"src/pool.py": f"SIZE = 1\n{CLOSE}", "a.rb": "def drain; end", ".gitignore": "dist/\n"})
    for id_, fields in {
        "a": {"symbols": ["Pool.close", "SIZE", "drain"]},
        "b": {"paths": ["dist/app.js", "*.rb"]},
    }.items():
        repo.entry(id_, id_, **fields)
    repo.commit("Rework", {"src/pool.py": f"SIZE = 1\n{REWRITTEN}"})
    assert [entry["stale"] for entry in repo.json("show", "a", "b")["entries"]] == ["", ""]
    repo.commit("Drop", {"src/pool.py": "pool.close()\n"})
    assert repo.json("show", "a")["entries"][0]["stale"] == "Pool.close is gone; SIZE is gone"


def test_promotion_anchors_a_persons_symbols(repo):
    repo.commit("Add", {"src/pool.py": CLOSE})
    [entry] = repo.json("add", "Close it first", "--symbol", "close")["entries"]
    assert list(entry["anchors"]) == ["src/pool.py::Pool.close"]
    assert "no symbol clsoe" in repo.brain("add", "A slip", "--symbol", "clsoe").err


def test_an_anchor_cannot_lead_outside(repo, tmp_path):
    (tmp_path / "outside.py").write_text(CLOSE)
    repo.entry("a", "Odd", symbols=["Pool.close"], anchors={"../outside.py::Pool.close": "1:0"})
    assert repo.json("show", "a")["entries"][0]["stale"] == "Pool.close is gone"


def test_sweep_retires_the_expired_and_merges_duplicates_but_not_opposites(repo):
    repo.entry("old", "Pin the driver", expires="2020-01-01")
    repo.entry("a", "Store all times in UTC", "Daylight saving repeats an hour.", tags=["time"])
    repo.entry("b", "Store times in UTC", tags=["db"])
    repo.entry("c", "Never store times in UTC")
    assert len(repo.json("sweep", "--dry-run")["candidates"]) == 2
    assert repo.queue() == []
    repo.brain("sweep")
    repo.brain("approve", "--all")
    assert {entry["id"]: entry["tags"] for entry in repo.json("list")["entries"]} == {"a": ["time", "db"], "c": []}


def test_a_symbol_that_is_edited_out_of_a_candidate_loses_its_anchor(repo):
    repo.commit("Fix\n\nGotcha: Call `close` before forking.", {"src/pool.py": "def close():\n    return 1\n"})
    project = api.open_project(repo.root)
    [candidate] = api.extract_commit(project).candidates
    assert candidate.entry.anchors
    api.revise(project, candidate.id, replace(candidate.entry, symbols=[]))
    assert api.approve(project, candidate.id).entries[0].anchors == {}


def test_a_warning_is_kept_until_the_code_or_the_history_changes(cited, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)

    def served_twice():
        first = served(cited)
        with monkeypatch.context() as warm:
            warm.delattr(doubts, "about")
            assert served(cited) == first
        return first

    assert served_twice() == WITHOUT_WARNING
    cited.write("src/pool.py", REWRITTEN + OPEN)
    [rewritten] = served_twice().warnings
    assert "Pool.close" in rewritten
    cited.write("src/pool.py", CLOSE.replace("        self.closed = True\n", "") + OPEN)
    assert served_twice() == WITHOUT_WARNING  # work that is not committed undoes nothing
    cited.commit_all("Simplify closing")
    [undone] = served_twice().warnings
    assert "Simplify closing" in undone
