"""Mining the history that came before brain."""

import pytest
from samples import CHOICE, QUIRK
from sandbox import POOL, TIMES, titles

from brain import api
from brain.capture.commits import scan
from brain.capture.learn import from_history

LINES = "".join(f"a_distinctive_line_{n} = {n}\n" for n in range(6))


def learned(clone, *args):
    return titles(clone.json("learn", *args)["candidates"])


def test_the_best_come_first_and_a_second_run_gives_the_next(repo):
    for message in (CHOICE, "Tidy", POOL, "Retry uploads because S3 returns 503 under load"):
        repo.commit(message)
    assert learned(repo, "--limit", "2") == ["Close the pool before forking", "Keep the job queue in SQLite"]
    again = repo.json("learn", "--limit", "2")
    assert again["candidates"] == []
    assert again["waiting"] == 2
    assert again["read"] == 0
    repo.brain("approve", repo.queue()[0]["id"])
    repo.brain("dismiss", "--all")
    assert learned(repo) == ["Retry uploads because S3 returns 503 under load"]


def test_since_and_path_narrow_the_history(repo):
    repo.commit(POOL, {"old/a.py": "x"})
    repo.git("tag", "v1")
    repo.commit(TIMES, {"new/b.py": "x"})
    assert len(learned(repo, "--since", "v1", "--dry-run")) == 1
    assert learned(repo, "--path", "old", "--dry-run") == ["Close the pool before forking"]
    assert learned(repo, "--path", "a.*", "--dry-run") == ["Close the pool before forking"]
    assert len(learned(repo, "--since", "2 weeks ago", "--dry-run")) == 2
    assert learned(repo, "--since", "2090-01-01") == []
    assert "neither a revision nor a date" in repo.brain("learn", "--since", "soon", code=2).err
    assert "month must be" in repo.brain("learn", "--since", "2026-13-45", code=2).err
    assert "touches olf" in repo.brain("learn", "--path", "olf", code=2).err


@pytest.mark.parametrize(
    "undo",
    [
        lambda clone: clone.git("revert", "--no-edit", "HEAD"),
        lambda clone: (clone.git("rm", "-q", "src/jobs.py"), clone.commit("Drop it", {})),
        lambda clone: clone.commit("Rewrite", {"src/jobs.py": "something = 'else'\n"}),
    ],
)
def test_what_later_commits_undid_is_dropped(repo, undo):
    repo.commit(CHOICE, {"src/jobs.py": LINES})
    undo(repo)
    result = repo.json("learn")
    assert result["candidates"] == []
    assert result["undone"] == 1
    assert "passed over" in repo.brain("learn", "--explain").out


def test_a_change_that_was_reverted_and_restored_counts(repo):
    repo.commit(CHOICE, {"src/jobs.py": LINES})
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("revert", "--no-edit", "HEAD")
    assert learned(repo) == ["Keep the job queue in SQLite"]


def test_a_lesson_follows_its_file_and_busy_code_comes_first(repo):
    repo.commit(CHOICE, {"old/busy.py": LINES})
    repo.git("mv", "old", "lib")
    repo.commit("Move", {})
    repo.commit(CHOICE.replace("Redis", "Kafka"), {"lib/quiet.py": LINES})
    for number in range(5):
        repo.commit("Tweak", {"lib/busy.py": f"{LINES}x = {number}\n"})
    # The two are twins, so each comes in a batch of its own.
    assert [candidate["paths"] for candidate in repo.json("learn")["candidates"]] == [["lib/busy.py"]]
    repo.brain("dismiss", "--all")
    assert [candidate["paths"] for candidate in repo.json("learn")["candidates"]] == [["lib/quiet.py"]]


def test_it_skips_what_an_entry_cites(repo):
    repo.entry("mine", "In my own words", source={"commit": repo.commit(QUIRK)[:12]})
    assert learned(repo) == []


def test_it_finds_marked_comments_that_are_still_there(repo):
    commit = repo.commit("Add", {"a.py": "# WHY: the driver needs a flush\n", "b.py": "# WHY: this one goes away\n"})
    repo.commit("Edit", {"a.py": "x = 1\n# WHY: the driver needs a flush\n", "b.py": ""})
    [candidate] = repo.json("learn")["candidates"]
    assert candidate["source"] == {"commit": commit, "file": "a.py", "lines": "2"}


def test_it_resumes_after_an_interruption(repo, monkeypatch):
    monkeypatch.setattr(scan, "_BATCH", 2)
    for message in (POOL, "One", "Two", TIMES):
        repo.commit(message)

    def interrupt(done, _total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.learn(api.open_project(repo.root), progress=interrupt)
    result = repo.json("learn")
    assert result["commits"] == 6
    assert result["read"] == 2
    assert len(result["candidates"]) == 2


def test_a_second_process_gives_the_same_lessons(repo, monkeypatch):
    repo.commit("Add", {"a.py": "# WHY: the driver needs a flush\n"})
    for number, message in enumerate((CHOICE, POOL, TIMES, QUIRK)):
        repo.commit(message, {f"src/{number}.py": LINES})
    repo.git("revert", "--no-edit", "HEAD")
    alone = repo.clone("alone").json("learn")
    monkeypatch.setattr(from_history, "_LONG", 1)
    monkeypatch.setattr(scan, "_BATCH", 2)
    assert repo.json("learn") == alone
    assert len(alone["candidates"]) == 4


def test_a_diff_that_git_cannot_read_costs_no_other_commit_its_own(repo):
    repo.commit(CHOICE, {"src/jobs.py": LINES})
    repo.commit(POOL, {"src/pool.py": "lost = True\n"})
    lost = repo.git("rev-parse", "HEAD:src/pool.py").strip()
    repo.commit(TIMES, {"src/times.py": LINES})
    repo.commit("Rewrite", {f"src/{name}.py": "something = 'else'\n" for name in ("jobs", "pool", "times")})
    (repo.root / ".git/objects" / lost[:2] / lost[2:]).unlink()  # as in a partial clone
    result = repo.json("learn")
    assert titles(result["candidates"]) == ["Close the pool before forking"]
    assert result["undone"] == 2


def test_a_shallow_clone_is_told_how_to_fetch_more(repo):
    repo.commit(POOL)
    repo.commit(TIMES)
    result = repo.clone("shallow", "--depth=1").json("learn")
    assert len(result["candidates"]) == 1
    assert "--unshallow" in result["warnings"][0]


def test_setup_offers_it_and_status_counts_pulled_commits(repo):
    mine = repo.clone("mine")
    assert "brain learn" in mine.brain("setup").out
    repo.commit(POOL)
    repo.commit("Tidy")
    mine.commit("My own")
    mine.git("pull", "-q", "--rebase")
    mine.brain("learn", "--dry-run")
    assert mine.json("status")["unread_commits"] == 2
    mine.brain("setup", "--learn")
    assert mine.json("status")["unread_commits"] == 0
    assert len(mine.queue()) == 1


def trap(service):
    return (
        f"Retry {service} uploads\n\n{service} answers 503 under load, and silently drops the part that it was sent. "
        "This fails only in production, because the local emulator never throttles."
    )


@pytest.mark.parametrize("tested", ["Alder", "Birch"])
def test_a_lesson_whose_commit_wrote_a_test_of_it_comes_later(repo, tested):
    for service in ("Alder", "Birch"):
        test = {f"tests/test_{service}.py": "# Throttled uploads lose parts.\n"} if service == tested else {}
        repo.commit(trap(service), {f"src/{service}.py": LINES} | test)
    [first] = repo.json("learn", "--limit", "1")["candidates"]
    assert first["paths"] != [f"src/{tested}.py"]


@pytest.mark.parametrize("reworked", ["Alder", "Birch"])
def test_a_lesson_with_few_of_its_lines_left_comes_later(repo, reworked):
    for service in ("Alder", "Birch"):
        repo.commit(trap(service), {f"src/{service}.py": LINES})
    repo.commit("Rework", {f"src/{reworked}.py": "".join(LINES.splitlines(keepends=True)[:2])})
    [first] = repo.json("learn", "--limit", "1")["candidates"]
    assert first["paths"] != [f"src/{reworked}.py"]


def test_a_past_goal_does_not_lead(repo):
    repo.commit(CHOICE, {"src/jobs.py": LINES})
    repo.commit("Build every night\n\nGoal: notice upstream breakages early", {"ci.yml": "nightly\n"})
    assert learned(repo, "--limit", "1") == ["Keep the job queue in SQLite"]
