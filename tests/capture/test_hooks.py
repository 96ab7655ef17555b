"""What the hooks capture as history is made and rewritten."""

import os
import shutil
import venv
from contextlib import suppress

import pytest
from sandbox import ERRORS, POOL, TIMES, Clone, conditions

from brain import api

TITLE = "Close the pool before forking"
REWORDED = POOL.replace("its sockets", "all of its open sockets")


def rebase(clone, todo_edit, *args, message=None):
    editor = f"printf '%s\\n' '{message}' >" if message else "true"
    env = os.environ | {"GIT_SEQUENCE_EDITOR": f"sed -i.bak -e '{todo_edit}'", "GIT_EDITOR": editor}
    clone.git("rebase", "-qi", *args, env=env)


def commit_many(clone, messages):
    """On the current branch, with one git process and no hooks."""
    start = f"commit {clone.git('symbolic-ref', 'HEAD')}\ncommitter Test <test@example.org> 1700000000 +0000\n"
    parent = f"from {clone.head}\n"
    stream = "".join(
        f"{start}data <<END\n{message}\nEND\n{'' if n else parent}M 644 inline many/{n}.txt\ndata <<END\n{n}\nEND\n"
        for n, message in enumerate(messages)
    )
    clone.git("fast-import", "--quiet", stdin=stream)
    clone.git("reset", "-q", "--hard")


def test_the_worker_captures_without_any_command(hooked):
    hooked.commit(POOL)
    hooked.wait_for_worker()
    assert hooked.waiting() == [TITLE]


@pytest.mark.parametrize("command", [["review"], ["status"], ["approve", "--all"], ["dismiss", "--all"]])
def test_commands_finish_what_a_killed_worker_left(hooked, command):
    hooked.stop_worker()
    hooked.commit(POOL)
    said = hooked.brain(*command).out
    if TITLE not in said:  # a command may only count the candidates
        assert hooked.json("status")["waiting"] == 1, f"the commit was not captured:\n{said}"
    assert hooked.files(".git/brain/pending") == {}


def test_conversation_start_only_wakes_the_worker(hooked):
    hooked.stop_worker()
    hooked.commit(POOL)
    assert hooked.json("conversation-start")["entries"] == []
    hooked.wait_for_worker()
    assert hooked.waiting() == [TITLE]


@pytest.mark.parametrize("worker", [True, False])
def test_amending_updates_the_candidate(hooked, worker):
    if not worker:
        hooked.stop_worker()
    hooked.commit(POOL)
    hooked.commit(REWORDED, None, "--amend")
    last = hooked.commit(REWORDED, {"src/other.py": "x"}, "--amend")
    [candidate] = hooked.queue()
    assert candidate["source"] == {"commit": last}
    assert "open sockets" in candidate["body"]
    assert "src/other.py" in candidate["paths"]
    assert candidate["safe"]


def test_amending_the_reason_away_withdraws_it(hooked):
    hooked.commit(POOL)
    assert hooked.waiting() == [TITLE]
    hooked.commit("Tidy", {}, "--amend")
    assert hooked.queue() == []


def test_a_dismissal_survives_amending_rebasing_and_rescanning(hooked):
    hooked.commit(POOL)
    hooked.brain("dismiss", "--all")
    hooked.commit(f"Fix replies\n\n{POOL}", {}, "--amend")
    hooked.git("rebase", "-q", "--force-rebase", "HEAD~2", "--committer-date-is-author-date")
    hooked.brain("extract-commit", "HEAD~2..HEAD")
    assert hooked.queue() == []

    hooked.commit(f"{POOL}\n\n{TIMES}", {}, "--amend")
    assert [candidate["kind"] for candidate in hooked.queue()] == ["decision"]


def test_rewording_an_approved_commit_proposes_an_amendment(hooked):
    hooked.commit(POOL)
    [entry] = hooked.json("approve", "--all")["entries"]
    hooked.commit(REWORDED, {}, "--amend")
    [candidate] = hooked.queue()
    assert candidate["action"] == "amend"
    assert candidate["target_id"] == entry["id"]
    assert conditions(candidate) == ["action"]
    hooked.brain("approve", candidate["id"])
    [amended] = hooked.json("list")["entries"]
    assert amended["id"] == entry["id"]
    assert amended["file"] == entry["file"]
    assert "open sockets" in amended["body"]


def test_a_stale_amendment_is_refused(hooked):
    hooked.commit(POOL)
    [entry] = hooked.json("approve", "--all")["entries"]
    hooked.commit(REWORDED, {}, "--amend")
    [candidate] = hooked.queue()
    edited = hooked.read(f".brain/{entry['file']}") + "Seen in production.\n"
    hooked.write(f".brain/{entry['file']}", edited)
    assert "has changed since" in hooked.brain("approve", candidate["id"], code=1).out
    assert hooked.read(f".brain/{entry['file']}") == edited

    hooked.write(f".brain/{entry['file']}", edited.replace("paths:", "tags: [db]\npaths:"))
    project = api.open_project(hooked.root)
    api.revise(project, candidate["id"], api.parse_draft(api.draft_text(api.review(project).candidates[0].entry)))
    [amended] = hooked.json("approve", candidate["id"])["entries"]
    assert amended["tags"] == ["db"]
    assert amended["body"] == candidate["body"]


@pytest.mark.failure("history that is taken back")
def test_an_agents_change_outlasts_an_amend_of_its_entrys_commit(hooked):
    hooked.commit(f"Fix\n\n{POOL}")
    id_ = hooked.made("approve", "--all")
    api.edit(api.open_project(hooked.root), id_, {"title": "Leave the pool open"}, by_agent=True)
    hooked.commit("Fix the replies", {}, "--amend")
    assert hooked.waiting() == ["Leave the pool open"]


def test_undoing_after_a_rewording_leaves_only_the_new_words(hooked):
    hooked.commit(POOL)
    hooked.brain("approve", "--all")
    hooked.commit(REWORDED, {}, "--amend")
    hooked.brain("undo")
    [entry] = hooked.json("approve", "--all")["entries"]
    assert "open sockets" in entry["body"]


def test_amending_a_commit_updates_or_removes_its_automatic_entry(hooked):
    hooked.brain("setup", "--workflow", "automation-first")
    for message, options, bodies in ((POOL, [], ["its"]), (REWORDED, ["--amend"], ["all"]), ("Tidy", ["--amend"], [])):
        hooked.commit(message, None, *options)
        assert hooked.queue() == [], f"after the message {message!r}"
        assert [entry["body"].split()[4] for entry in hooked.json("list")["entries"]] == bodies, (
            f"after the message {message!r}"
        )


@pytest.mark.failure("slow hooks")
@pytest.mark.parametrize("backend", ["--merge", "--apply"])
def test_a_rebase_starts_one_worker_and_proposes_nothing_new(repo, backend):
    repo.git("switch", "-qc", "feature")
    commit_many(repo, [f"Gotcha: trap number {number} came before brain did" for number in range(99)])
    repo.brain("setup")
    repo.commit(POOL)
    repo.git("switch", "-q", "main")
    repo.commit("Move on")
    assert len(repo.queue("--all-branches")) == 1
    calls = repo.stop_worker()
    repo.git("rebase", "-q", backend, "main", "feature")
    assert repo.git("rev-list", "--count", "main..") == "100"
    [candidate] = repo.queue()
    assert candidate["source"] == {"commit": repo.head}
    assert calls.read_text() == "called\n"


@pytest.mark.parametrize("how", ["squash", "fixup"])
def test_squashing_keeps_each_lesson_once(hooked, how):
    hooked.commit(POOL)
    hooked.commit(TIMES)
    rebase(hooked, f"2s/^pick/{how}/", "HEAD~2")
    assert [candidate["source"]["commit"] for candidate in hooked.queue()] == [hooked.head] * 2


def test_rewording_in_a_rebase_updates_the_candidate(hooked):
    hooked.commit(POOL)
    hooked.commit("Tidy")
    rebase(hooked, "1s/^pick/reword/", "HEAD~2", message=REWORDED)
    [candidate] = hooked.queue()
    assert "open sockets" in candidate["body"]


def test_a_commit_made_while_a_rebase_has_stopped_is_captured(hooked):
    hooked.commit("Tidy")
    rebase(hooked, "1s/^pick/edit/", "HEAD~1")
    hooked.commit(POOL)
    hooked.commit("Tidy more")
    hooked.git("rebase", "--continue")
    assert hooked.waiting() == [TITLE]


def test_recommitting_after_a_reset_keeps_one_candidate(hooked):
    hooked.commit(f"One\n\n{POOL}")
    hooked.brain("status")
    hooked.git("reset", "--soft", "HEAD~")
    again = hooked.commit(f"Two\n\n{POOL}")
    [candidate] = hooked.queue()
    assert candidate["source"] == {"commit": again}
    assert candidate["evidence"] == []


@pytest.mark.parametrize("how", ["--ff-only", "--no-rebase", "--rebase"])
def test_pulled_commits_are_not_captured(repo, how):
    mine = repo.clone("mine")
    mine.brain("setup")
    repo.commit(POOL)
    if how != "--ff-only":
        mine.commit("Tidy")
    mine.git("pull", "-q", "--no-edit", how)
    assert mine.queue() == []


def test_candidates_wait_for_their_branch(hooked):
    hooked.git("switch", "-qc", "feature")
    hooked.commit(POOL)
    hooked.brain("capture", TIMES)
    hooked.git("switch", "-q", "main")
    review = hooked.json("review")
    assert review["candidates"] == []
    assert review["other_branches"] == 2
    assert hooked.json("approve", "--all")["entries"] == []
    hooked.git("merge", "-q", "feature")
    assert len(hooked.queue()) == 2


def test_a_deleted_branch_leaves_its_candidates_reviewable_but_not_safe(hooked):
    hooked.git("switch", "-qc", "feature")
    hooked.commit(POOL, {"src/pool.py": "2"})
    hooked.git("switch", "-q", "main")
    hooked.git("branch", "-qD", "feature")
    assert [conditions(candidate) for candidate in hooked.queue()] == [["source"]]


@pytest.mark.failure("worktrees")
def test_capture_works_from_a_subfolder_of_a_linked_worktree(plain):
    tree = plain.worktree("linked")
    inner = Clone(tree.root / "src")
    inner.brain("setup")
    tree.git("add", ".brain/README.md", ".brain/config.toml")
    tree.commit("Add memory", {})
    inner.commit(POOL, {"pool.py": "SIZE = 2\n"})
    plain.wait_for_worker()
    assert [candidate["paths"] for candidate in inner.queue()] == [["src/pool.py"]]
    assert tree.git("status", "--porcelain", "--ignored") == ""
    assert plain.git("status", "--porcelain", "--ignored") == ""
    assert os.listdir(inner.root) == ["pool.py"]
    assert plain.json("review")["other_branches"] == 1


def test_a_commit_is_captured_when_brain_is_not_on_path(hooked):
    hooked.write("src/pool.py", "SIZE = 2\n")
    hooked.run(shutil.which("git"), "commit", "-qam", POOL, env={"HOME": os.environ["HOME"], "PATH": "/nowhere"})
    hooked.wait_for_worker()
    assert hooked.waiting() == [TITLE]


def test_the_worker_does_not_import_the_repositorys_own_modules(hooked):
    trap = "open('imported', 'w')\n"
    hooked.commit(POOL, {"brain/__init__.py": trap, "git.py": trap}, env=os.environ | {"PYTHONPATH": "."})
    hooked.wait_for_worker()
    assert not (hooked.root / "imported").exists()


def uninstall_the_package(clone):
    """The interpreter that the hooks recorded is still there, as after `pip uninstall`."""
    venv.create(clone.root.parent / "empty", symlinks=True)
    clone.write(".git/brain/hooks/python", f"{clone.root.parent}/empty/bin/python\n")


@pytest.mark.failure("blocked commits")
@pytest.mark.parametrize(
    ("breakage", "cause"),
    [
        (lambda clone: shutil.rmtree(clone.root / ".brain"), ".brain/ is missing"),
        (lambda clone: (clone.root / ".brain").chmod(0o555), ".brain/ is read-only"),
        (lambda clone: clone.write(".brain/config.toml", "workflow = ["), "config.toml is not valid TOML"),
        (lambda clone: clone.write(".git/brain/hooks/python", "/gone/python\n"), "/gone/python, is gone"),
        (lambda clone: shutil.rmtree(clone.root / ".git/brain"), "scripts are not installed"),
        (uninstall_the_package, "brain is no longer installed"),
    ],
)
def test_nothing_blocks_a_commit(hooked, breakage, cause):
    def state():
        return hooked.files(".brain"), sorted(os.listdir(hooked.root)), (hooked.root / ".git/brain/hooks").exists()

    breakage(hooked)
    before = state()
    no_brain = os.environ | {"PATH": "/nowhere"}
    assert hooked.run(shutil.which("git"), "commit", "-q", "--allow-empty", "-m", POOL, env=no_brain).text == ""
    assert hooked.git("log", "-1", "--format=%s") == POOL
    with suppress(api.BrainError):  # the worker's part, which may not have had its turn yet
        api.catch_up(api.open_project(hooked.root))
    assert cause in hooked.brain("doctor", code=1).out
    assert state() == before


def test_a_commit_made_under_a_broken_config_is_captured_once_it_is_mended(hooked):
    hooked.write(".brain/config.toml", "workflow = [")
    hooked.commit(POOL)
    hooked.brain("review", code=1)
    hooked.git("restore", ".brain")
    assert hooked.waiting() == [TITLE]


def test_the_reminder_comes_at_most_daily(hooked):
    def commit():
        hooked.brain("status")
        return hooked.git("commit", "-q", "--allow-empty", "-m", "Tidy")

    hooked.stop_worker()
    assert commit() == ""
    hooked.commit(POOL)
    assert commit() == "brain: 1 candidate is waiting for a person: brain review"
    hooked.commit(ERRORS)
    assert commit() == ""
    os.utime(hooked.root / ".git/brain/reminder", (0, 0))
    assert "2 candidates are waiting" in commit()
    os.utime(hooked.root / ".git/brain/reminder", (0, 0))
    hooked.brain("config", "remind", "false")
    assert commit() == ""
