"""After its own commit, an agent is asked once for the lesson."""

import json
import shlex

import pytest
from sandbox import POOL, TIMES, hook

from brain import api
from brain.capture.questions import asking
from brain.store import queue_db

MESSAGE = f"Fix garbled replies\n\n{POOL}"
COMMIT = f"git commit -q --allow-empty -m {shlex.quote(MESSAGE)}"
ANSWER = "A forked child must open its own pool. It inherits the parent's sockets."


@pytest.fixture
def clone(hooked):
    """No worker runs, so that each test says when its commits are captured."""
    hooked.stop_worker()
    return hooked


def after(clone, command, output="", session="s"):
    """What Claude Code's model is told after a shell command."""
    fields = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}}
    return clone.hook("PostToolUse", session, **fields)


def run(clone, command):
    output = clone.run("sh", "-c", command).out
    api.catch_up(api.open_project(clone.root))
    return after(clone, command, output)


def test_the_hook_waits_for_the_worker_and_asks_once_in_two_lines(hooked, monkeypatch):
    monkeypatch.setattr(asking, "PATIENCE_SECONDS", 60)  # however slow this machine is
    hooked.run("sh", "-c", COMMIT)
    question = after(hooked, COMMIT)
    [candidate] = hooked.queue()
    assert len(question.split("\n")) == 2
    assert f'"id": "{candidate["id"]}"' in question
    assert after(hooked, COMMIT) == ""
    assert run(hooked, f"{COMMIT} --amend --date=yesterday") == ""


def test_a_late_capture_is_asked_about_at_that_sessions_next_chance(clone, monkeypatch):
    monkeypatch.setattr(asking, "PATIENCE_SECONDS", 0)
    project = api.open_project(clone.root)
    clone.run("sh", "-c", COMMIT)
    assert after(clone, COMMIT) == ""
    api.catch_up(project)
    with queue_db.opened(project.places):  # as a worker that waits for a model would
        assert "your commit" not in clone.hook("UserPromptSubmit", prompt="go on")
    assert "your commit" not in clone.hook("UserPromptSubmit", "another", prompt="go on")
    assert "your commit" in clone.hook("UserPromptSubmit", prompt="go on")


@pytest.mark.parametrize(
    "command",
    [
        "git commit -q --allow-empty -F .git/message",
        "touch new && git add new && git ci -F - <.git/message",
        "git worktree add -q ../other && cd ../other && " + COMMIT,
    ],
)
def test_other_ways_to_commit_are_known(clone, command):
    clone.write(".git/message", MESSAGE)
    clone.git("config", "alias.ci", "commit")
    assert "your commit" in run(clone, command)


def test_a_persons_commit_is_not_asked_about(clone):
    clone.commit(MESSAGE)
    for command in ("git log -3", "git commit -m 'Fix garbled replies' || true", "git commit --amend --no-edit"):
        assert run(clone, command) == "", command
    assert run(clone, "git commit --allow-empty -m 'Bump the version'") == ""
    assert len(clone.queue()) == 1


def test_a_lesson_that_the_code_states_is_not_asked_about(clone):
    clone.write("src/fork.py", f"# {POOL}\nimport os\n")
    assert run(clone, f"git add src/fork.py && {COMMIT}") == ""
    [candidate] = clone.queue()
    assert candidate["folded"] == "stated"


def test_a_preset_without_capture_asks_nothing(clone):
    clone.brain("config", "workflow", "ultra-safe-manual")
    clone.run("sh", "-c", COMMIT)
    clone.brain("extract-commit")
    assert after(clone, COMMIT) == ""


@pytest.mark.parametrize(
    ("host", "event", "fields"),
    [
        ("claude", "PostToolUseFailure", {"tool_name": "Bash", "tool_input": {"command": COMMIT}}),
        ("codex", "PostToolUse", {"tool_name": "Bash", "tool_input": {"command": COMMIT}}),
        ("copilot", "postToolUse", {"toolName": "bash", "toolArgs": json.dumps({"command": COMMIT})}),
        ("cursor", "postToolUse", {"tool_name": "Shell", "tool_input": {"command": COMMIT}}),
    ],
)
def test_each_hosts_event_is_understood(clone, host, event, fields):
    clone.commit(MESSAGE)
    clone.queue()
    assert "your commit" in json.dumps(hook(clone, host, event, **fields))


def test_a_commit_is_captured_where_the_hosts_shell_runs_no_git_hooks(clone, monkeypatch):
    monkeypatch.setattr(asking, "PATIENCE_SECONDS", 60)
    clone.run("sh", "-c", COMMIT.replace("git", "git -c core.hooksPath=/dev/null", 1))
    reply = hook(clone, "gemini", "AfterTool", tool_name="run_shell_command", tool_input={"command": COMMIT})
    [candidate] = clone.queue()
    assert candidate["id"] in json.dumps(reply)
    assert candidate["branch"] == "main"


def test_an_answer_through_capture_improves_the_candidate(clone):
    run(clone, COMMIT)
    project = api.open_project(clone.root)
    [unrelated] = api.capture(project, TIMES, by_agent=True).candidates
    clone.brain("dismiss", unrelated.id)
    for _ in range(2):
        assert api.capture(project, ANSWER, paths=["src/pool.py"], by_agent=True).candidates == []
    [candidate] = clone.queue()
    assert candidate["title"] == "A forked child must open its own pool"
    assert candidate["kind"] == "gotcha"
    assert candidate["source"]["commit"] == clone.head
    assert not candidate["safe"]
    assert candidate["worded_by"] == "an agent"
    assert api.capture(project, "Never fork while the pool is open, or sockets leak.", by_agent=True).candidates


def test_another_lesson_on_the_same_code_is_a_candidate_of_its_own(clone):
    why = (
        "A forked child inherits the pool sockets, so replies were mixed up between workers. "
        "Close the pool before forking because otherwise both read one socket."
    )
    clone.write("g.py", "pool = None\n")
    assert "your commit" in run(clone, f"git add g.py && git commit -m 'Fix garbled replies' -m '{why}'")
    other = "Never log the pool password in workers, because the logs are public."
    assert api.capture(api.open_project(clone.root), other, paths=["g.py"], by_agent=True).improved == []
    assert len(clone.queue()) == 2


def test_a_new_title_does_not_keep_the_old_body(clone):
    run(clone, COMMIT)
    answer = "A forked child must open its own pool."
    [improved] = api.capture(api.open_project(clone.root), answer, by_agent=True).improved
    assert improved.entry.body == ""


def test_no_lesson_through_capture_only_recommends_dismissal(clone):
    run(clone, COMMIT)
    api.capture(api.open_project(clone.root), "No lesson: it was a typo.", by_agent=True)
    [candidate] = clone.queue()
    assert candidate["advice"] == "No lesson: it was a typo."
