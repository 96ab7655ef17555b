"""`brain why` and `preflight` before anything is approved."""

import pytest
from inline_snapshot import snapshot
from sandbox import POOL, TIMES, titles

from brain import api
from brain.capture.learn.about_code import Inquiry
from brain.review import unreviewed

CLOSE = "Close the pool before forking"
UTC = "Store times in UTC because daylight saving repeats an hour"
FORK = "def fork_worker(pool):\n    pool.close_every_connection()\n    return operating_system.fork()\n"
NOW = "def now():\n    return datetime.datetime.now(datetime.UTC)\n"
GAP = "\n" * 20


@pytest.fixture
def shop(repo):
    """Lines 1-3 of workers.py come from one lesson's commit, and 24-25 from another's."""
    repo.commit(f"Fix garbled replies\n\n{POOL}", {"src/workers.py": FORK + GAP})
    repo.commit(f"Add a clock\n\n{TIMES}", {"src/workers.py": FORK + GAP + NOW})
    return repo


def lessons(clone, place):
    return titles(clone.json("why", place)["unreviewed"]["lessons"])


def test_a_line_shows_its_commit_and_lesson_as_unreviewed(shop):
    [lesson] = shop.json("why", "src/workers.py:2")["unreviewed"]["lessons"]
    out = shop.brain("why", "src/workers.py:2").out
    assert out.replace(lesson["source"]["commit"][:10], "HASH").replace(lesson["created"], "DATE") == snapshot("""\
No entry is about src/workers.py.

Written by:
  commit HASH  Fix garbled replies
      lines 1-7 · Test · DATE

Unreviewed, from the history:
  35bjzzbm  gotcha      Close the pool before forking
      A forked child inherits its sockets.
      src/workers.py · commit HASH · DATE
To queue one for review: brain why src/workers.py:2 --queue 35bjzzbm
""")


def test_a_file_shows_all_its_lessons_and_none_as_an_entry(shop):
    assert sorted(lessons(shop, "src/workers.py")) == [CLOSE, UTC]
    assert sorted(lessons(shop, "src")) == [CLOSE, UTC]
    assert lessons(shop, "src/pool.py") == []
    assert shop.json("why", "src/workers.py")["entries"] == []
    assert CLOSE not in shop.brain("why", "src/workers.py", "--no-history").out
    assert api.why(api.open_project(shop.root), "src/workers.py").unreviewed is None


def test_it_changes_no_file_but_caches(shop):
    shop.propose(POOL.replace("pool", "cache"), "--path", "src/workers.py")
    before = shop.files()
    shop.brain("why", "src/workers.py")
    shop.brain("why", "src/workers.py:2")
    changed = {name for name, data in shop.files().items() if before.get(name) != data}
    assert changed <= {".git/brain/index.db", ".git/brain/anchors.db"}


@pytest.mark.parametrize("place", ["lib/spawn.py", "lib/spawn.py:2"])
def test_a_renamed_files_lesson_is_queued_with_todays_path(shop, place):
    (shop.root / "lib").mkdir()
    shop.git("mv", "src/workers.py", "lib/spawn.py")
    shop.commit("Move", {})
    [id_] = [one["id"] for one in shop.json("why", place)["unreviewed"]["lessons"] if one["title"] == CLOSE]
    shop.brain("why", place, "--queue", id_)
    assert [(one["title"], one["paths"]) for one in shop.queue()] == [(CLOSE, ["lib/spawn.py"])]
    assert titles(shop.json("why", place)["unreviewed"]["waiting"]) == [CLOSE]
    assert CLOSE not in lessons(shop, place)
    assert "Already waiting" in shop.brain("why", place, "--queue", id_).out


def test_a_line_is_followed_into_another_file_and_past_reindenting(shop):
    shop.commit("Split", {"src/workers.py": GAP + NOW, "src/forks.py": FORK})
    shop.commit("Indent", {"src/forks.py": FORK.replace("    ", "\t")})
    assert lessons(shop, "src/forks.py:2") == [CLOSE]


def test_a_dismissed_lesson_stays_away_even_as_a_subject(repo):
    repo.commit(POOL, {"src/workers.py": FORK})
    repo.brain("extract-commit")
    repo.brain("dismiss", "--all")
    for place in ("src/workers.py", "src/workers.py:2"):
        assert "forking" not in repo.brain("why", place, "--format", "json").out, place


def test_an_approved_lesson_is_only_an_entry(shop):
    shop.brain("extract-commit")
    shop.brain("approve", "--all")
    assert titles(shop.json("why", "src/workers.py:24")["entries"]) == [UTC]
    assert lessons(shop, "src/workers.py") == [CLOSE]


def test_a_reverted_lesson_stays_away(shop):
    shop.git("revert", "--no-edit", "HEAD")
    assert lessons(shop, "src/workers.py") == [CLOSE]


def test_a_name_with_a_colon_is_a_path(repo):
    repo.commit("Add", {"log": "a\n" * 20})
    repo.commit(f"Fix\n\n{POOL}", {"log:12": FORK})
    assert repo.json("why", "log:12")["lines"] is None
    assert lessons(repo, "log:12") == [CLOSE]
    assert lessons(repo, "log:12:2") == [CLOSE]
    assert repo.json("why", "log:13:5")["lines"] == [13, 13]


def test_an_uncommitted_line_shows_its_surroundings(shop):
    shop.write("src/workers.py", f"import os\n{FORK}")
    assert "is not committed yet" in shop.brain("why", "src/workers.py:1").out
    assert lessons(shop, "src/workers.py:1") == [CLOSE]


def test_bad_lines_and_ids_are_named(shop):
    assert "has 25 lines" in shop.brain("why", "src/workers.py:26", code=2).err
    assert "no line 0" in shop.brain("why", "src/workers.py:0", code=2).err
    assert "backwards" in shop.brain("why", "src/workers.py:5-2", code=2).err
    assert "not a file" in shop.brain("why", "src:2", code=2).err
    assert "no new lesson zzzz" in shop.brain("why", "src/workers.py", "--queue", "zzzz", code=1).err


def test_running_out_of_time_is_reported(shop):
    with unreviewed.reading(api.open_project(shop.root).places) as txn:
        inquiry = Inquiry(txn, "src/workers.py", seconds=0)
        inquiry.answer()
    assert "ran out of time" in inquiry.warnings[0]


def test_a_damaged_queue_is_left_alone_and_entries_still_show(repo):
    repo.entry("pool", "Keep it small", paths=["src/pool.py"])
    repo.write(".git/brain/state.db", "not a database, " * 20)
    assert "Keep it small" in repo.brain("why", "src/pool.py").out
    assert "not counted" in repo.brain("preflight", "src/pool.py").err
    assert repo.read(".git/brain/state.db").startswith("not a database")


def test_preflight_counts_candidates_without_their_text(repo):
    repo.propose(POOL, "--path", "src/pool.py")
    repo.propose(TIMES)
    assert repo.brain("preflight", "src").out == snapshot("""\
Risk: low
1 unreviewed candidate bears on this. A person decides with `brain review`.
""")
    assert repo.json("preflight", "--intent", "switch from UTC to local times")["waiting"] == 1
    assert repo.json("preflight", "README.md", "--intent", "change the logo")["waiting"] == 0
    assert CLOSE not in repo.brain("preflight", "src", "--format", "json").out


@pytest.mark.parametrize(("link", "lines"), [("#L2", (2, 2)), ("#L2-L24", (2, 24)), ("#L2C5-L3C9", (2, 3))])
def test_lines_can_be_given_as_in_a_link(shop, link, lines):
    assert api.why(api.open_project(shop.root), f"src/workers.py{link}").lines == lines


def test_a_missing_path_is_named_even_if_its_folder_has_an_entry(repo):
    assert repo.brain("why", "src/pol.py").out == "There is no src/pol.py here, and no entry is about it.\n"
    repo.entry("small", "Keep it small", paths=["src"])
    project = api.open_project(repo.root)
    assert "src/pol.py does not exist." in api.why(project, "src/pol.py:3").warnings
    assert "Give lines as FILE:12" in api.why(project, "src/pool.py:abc").warnings[-1]
    assert "brain impact close_pool" in api.why(project, "close_pool").warnings[-1]
    assert not api.why(project, "src/*.py").missing


def test_a_deleted_file_still_has_its_entries(shop):
    shop.entry("small", "Keep it small", paths=["src/workers.py"])
    shop.git("rm", "src/workers.py")
    assert titles(shop.json("why", "src/workers.py:2")["entries"]) == ["Keep it small"]


def test_a_candidate_on_a_whole_folder_is_only_counted_for_a_file(repo):
    repo.propose(POOL, "--path", "src")
    assert repo.brain("why", "src/pool.py").out == snapshot("""\
No entry is about src/pool.py.

1 candidate waits in `brain review` on a whole folder or glob that includes this.
""")
    assert titles(repo.json("why", "src")["unreviewed"]["waiting"]) == [CLOSE]
