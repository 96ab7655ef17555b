"""`brain review` and the terminal browser share one reviewer, so both say the same after a decision."""

import os

import pexpect
import pytest
from inline_snapshot import snapshot
from sandbox import BRAIN, POOL, TIMES

from brain import api
from brain.tui.app import Browser
from brain.views.reviewer import Reviewer

IGNORED = "Warning: Git ignores these entries, so teammates will not get them."


@pytest.fixture
def ignoring(repo):
    """Two candidates, in a clone where git ignores new entry files. Approving either gives a warning."""
    repo.write(".git/info/exclude", ".brain/*/*.md\n")
    repo.propose(POOL)
    repo.propose(TIMES)
    return repo


def review_in_a_terminal(repo, *keys):
    """Type each key at a prompt, then q if the review goes on. Returns what was printed after each."""
    env = os.environ | {"TERM": "dumb", "NO_COLOR": "1"}
    child = pexpect.spawn(BRAIN[0], [*BRAIN[1:], "review"], cwd=repo.root, env=env, encoding="utf-8", timeout=60)
    child.expect_exact("[q]uit ? ")
    printed = []
    for key in [*keys, "q"]:
        if callable(key):  # something that happens outside this terminal
            key()
            continue
        child.send(key)
        ended = child.expect_exact(["[q]uit ? ", pexpect.EOF]) == 1
        printed.append("\n".join(child.before.splitlines()[1:]).strip())  # the first line echoes the key
        if ended:
            break
    child.close()
    assert child.exitstatus == 0, printed
    return printed


def before_the_next_card(printed):
    return printed.partition("\n\n")[0]


async def screen_after(pilot, *keys):
    """The browser's screen as one line of words, once it has settled."""
    await pilot.press(*keys)
    await pilot.pause()
    while any(not worker.is_finished for worker in pilot.app.workers):
        await pilot.pause(0.02)
    await pilot.pause()
    return " ".join(word for strip in pilot.app.screen._compositor.render_strips() for word in strip.text.split())


def begin(repo):
    """A reviewer, and the candidates that wait for it."""
    project = api.open_project(repo.root)
    return Reviewer(project), api.review(project).candidates


def said(outcome):
    return [words for words, _style in outcome.lines()]


def test_review_shows_an_approvals_warning_at_once_and_at_the_end(ignoring):
    after_approval, at_the_end = review_in_a_terminal(ignoring, "a")
    assert before_the_next_card(after_approval) == snapshot("""\
Approved "Close the pool before forking"; u undoes.
Warning: Git ignores these entries, so teammates will not get them.\
""")
    assert at_the_end == snapshot("""\
1 approved, 0 dismissed, 1 waiting. `brain undo` takes back the last one.
Warning: Git ignores these entries, so teammates will not get them.\
""")


def test_review_shows_the_warning_of_a_whole_files_approval(ignoring):
    ignoring.brain("dismiss", "--all")
    ignoring.write("AGENTS.md", "- Never use tabs.\n- Always pin versions.\n")
    ignoring.brain("import")
    [after_approval] = review_in_a_terminal(ignoring, "F")
    assert after_approval.splitlines()[:2] == ["Approved 2 candidates; u undoes.", IGNORED]


def test_review_moves_on_from_a_candidate_that_was_dismissed_meanwhile(ignoring):
    first = ignoring.queue()[0]["id"]
    after_approval, at_the_end = review_in_a_terminal(ignoring, lambda: ignoring.brain("dismiss", first), "a")
    assert after_approval.startswith("Nothing was done, as that one has been decided or withdrawn meanwhile.")
    assert "2/2" in after_approval
    assert at_the_end == "0 approved, 0 dismissed, 1 waiting."


@pytest.mark.anyio
async def test_the_browser_shows_an_approvals_warning_at_once_and_at_the_end(ignoring):
    async with Browser(ignoring.root).run_test(size=(80, 24)) as pilot:
        await screen_after(pilot)
        assert IGNORED in await screen_after(pilot, "a")
        assert IGNORED in pilot.app.farewell()


@pytest.mark.anyio
async def test_the_queues_warning_does_not_hide_what_an_undo_says(hooked):
    hooked.propose(POOL)
    (hooked.root / ".git/hooks/post-commit").unlink()
    async with Browser(hooked.root).run_test(size=(80, 24)) as pilot:
        assert "Commits are not captured" in await screen_after(pilot)
        assert "No longer approved" in await screen_after(pilot, "a", "u")


def test_an_undone_approval_leaves_no_closing_words(ignoring):
    reviewer, [first, _] = begin(ignoring)
    reviewer.approve(first)
    reviewer.undo()
    assert reviewer.closing_words() == []


def test_a_warning_of_several_approvals_is_repeated_once(ignoring):
    reviewer, waiting = begin(ignoring)
    for candidate in waiting:
        reviewer.approve(candidate)
    assert reviewer.closing_words().count(IGNORED) == 1


def test_exported_files_are_named(repo):
    repo.brain("config", "export", "agents")
    repo.propose(POOL)
    reviewer, [candidate] = begin(repo)
    assert said(reviewer.approve(candidate)) == snapshot(
        ['Approved "Close the pool before forking"; u undoes.', "Exported again, and also to commit: AGENTS.md"]
    )
    assert reviewer.closing_words() == snapshot(
        [
            """\
To commit the new entries:
    git add .brain && git commit -m "Update memory"\
""",
            "Exported again, and also to commit: AGENTS.md",
        ]
    )
    assert said(reviewer.undo()) == snapshot(
        ['No longer approved: "Close the pool before forking".', "Exported again, and also to commit: AGENTS.md"]
    )


def test_entries_of_the_clone_need_no_commit(repo):
    repo.brain("config", "scope", "clone")
    repo.propose(POOL)
    reviewer, [candidate] = begin(repo)
    reviewer.approve(candidate)
    assert reviewer.closing_words() == []


def test_an_approval_made_elsewhere_is_not_undone_here(repo):
    id_ = repo.propose(POOL)
    reviewer, [candidate] = begin(repo)
    repo.brain("approve", id_)
    assert said(reviewer.approve(candidate)) == [f"{id_} is already approved."]
    with pytest.raises(api.BrainError, match="nothing to undo"):
        reviewer.undo()


def test_a_refused_undo_keeps_what_is_still_approved(repo):
    repo.propose(POOL)
    repo.propose(TIMES)
    reviewer, [first, second] = begin(repo)
    reviewer.approve(first, [first.id, second.id])
    repo.write(f".brain/{repo.shown(first.id)['file']}", f"---\nid: {first.id}\ntitle: Edited by hand\n---\n")
    with pytest.raises(api.Refused, match="has changed since it was approved"):
        reviewer.undo()
    assert reviewer.ids_with("approved") == {first.id}


def test_only_unseen_candidates_count_as_bulk(repo):
    repo.brain("config", "workflow", "ultra-safe-manual")
    repo.propose(POOL)
    repo.propose(TIMES)
    reviewer, [first, second] = begin(repo)
    with pytest.raises(api.Refused, match="only by id"):
        reviewer.approve(first, [first.id, second.id])
    assert reviewer.approve(first, [first.id]).done.startswith("Approved")


def test_ignored_entries_get_no_hint_to_commit(ignoring):
    assert "git add" not in ignoring.brain("approve", "--all").out
    ignoring.git("clean", "-fdX", ".brain")
    restored = ignoring.brain("restore").out
    assert "restored" in restored
    assert "git add" not in restored
