"""The keys that change a waiting candidate or unfold the queue, and the cards of what an agent worded."""

import io
from dataclasses import replace

import pytest
from inline_snapshot import snapshot
from rich.console import Console
from sandbox import ERRORS, POOL, TIMES
from test_reviewer import begin, review_in_a_terminal, said, screen_after

from brain import api
from brain.tui.app import Browser
from brain.views import card

SPLIT = [
    {"title": "Close pools first", "body": "Do it in the parent."},
    {"title": "Children share sockets", "body": "They inherit them."},
]


def revise(repo, id_, **revision):
    result = api.revise_for_agent(api.open_project(repo.root), [{"id": id_, **revision}])
    assert result.refused == []


def drawn(candidate):
    console = Console(file=io.StringIO(), width=100)
    console.print(card.content(candidate))
    lines = [line.rstrip() for line in console.file.getvalue().splitlines()]
    return "\n".join(line for line in lines if line and not line.startswith("from "))  # which has today's date


def test_a_card_shows_an_agents_words_beside_their_sources(repo):
    pool, times = repo.propose(POOL), repo.propose(TIMES)
    revise(repo, pool, title="Call close() in the parent", kind="convention", merge=[times])
    revise(repo, pool, dismiss="The [b]code[/b] says so.")
    assert drawn(begin(repo)[1][0]) == snapshot("""\
Call close() in the parent
A forked child inherits its sockets.
dismiss?   an agent or a model recommends it: The [b]code[/b] says so.
worded by  an agent
original   Close the pool before forking
           (and the words of the quote)
it had     kind gotcha
quote      Close the pool before forking. A forked child inherits its sockets.
merged in  r6zk6q2y  Store times in UTC because daylight saving repeats an hour
           Store times in UTC because daylight saving repeats an hour.
paths      none
why        it has a `Gotcha:` line (confidence 0.95)
not safe   an agent worded it\
""")


def test_a_card_names_your_own_changes_and_going_back_undoes_them(repo):
    repo.propose(POOL)
    captured = repo.queue()
    reviewer, [shown] = begin(repo)
    reviewer.revise(shown, replace(shown.entry, paths=["src/pool.py"], always=True))
    _, [changed] = begin(repo)
    assert drawn(changed) == snapshot("""\
Close the pool before forking
A forked child inherits its sockets.
you set  always, paths
it had   paths none; always off
paths    src/pool.py · served whatever the task
why      it has a `Gotcha:` line (confidence 0.95)
safe     it meets every condition\
""")
    reviewer.restore_original(changed)
    assert repo.queue() == captured


def test_the_parts_of_a_split_follow_and_name_each_other(repo):
    pool = repo.propose(POOL)
    repo.propose(TIMES)
    revise(repo, pool, split=SPLIT)
    _, [first, second, _] = begin(repo)
    assert f"other part  {second.id}  Children share sockets" in drawn(first)
    assert f"split from  {pool}  Close pools first" in drawn(second)


@pytest.mark.parametrize("how", ["merge", "split"])
def test_the_original_comes_back_and_undo_takes_that_back(repo, how):
    pool, times = repo.propose(POOL), repo.propose(TIMES)
    captured = repo.waiting()
    revise(repo, pool, **({"split": SPLIT} if how == "split" else {"title": "Fork with care", "merge": [times]}))
    reworded = repo.queue()
    reviewer, waiting = begin(repo)
    reviewer.restore_original(waiting[0])
    assert repo.waiting() == captured
    reviewer.undo()
    assert repo.queue() == reworded


def test_the_original_comes_back_without_a_terminal(repo):
    pool = repo.propose(POOL)
    revise(repo, pool, title="Fork with care")
    assert "--rewording" in repo.brain("undo", pool, code=1).err
    assert repo.brain("undo", pool, "--rewording").out == snapshot(
        "as it was captured  35bjzzbm  gotcha      Close the pool before forking\n"
    )
    assert "Name the candidate" in repo.brain("undo", "--rewording", code=2).err


def test_words_that_changed_on_the_screen_are_not_approved(repo):
    pool = repo.propose(POOL)
    reviewer, [shown] = begin(repo)
    revise(repo, pool, title="Never close the pool")
    with pytest.raises(api.Refused, match="reworded while you were reading it"):
        reviewer.approve(shown)


def test_changes_are_undone_one_by_one(repo):
    repo.propose(POOL, "--path", "src/pool.py")
    before = repo.queue()
    reviewer, [shown] = begin(repo)
    assert said(reviewer.set_paths(shown, '+ "my docs/", lib/*.py')) == snapshot(
        ["It now applies to src/pool.py, my docs/, lib/*.py; u undoes.", "Warning: my docs, lib/*.py do not exist."]
    )
    reviewer.toggle_always(shown)
    reviewer.undo()
    [now] = repo.queue()
    assert not now["always"]
    assert now["paths"] == ["src/pool.py", "my docs", "lib/*.py"]
    reviewer.undo()
    assert repo.queue() == before


def test_an_undo_does_not_overwrite_a_later_change(repo):
    repo.propose(POOL)
    reviewer, [shown] = begin(repo)
    reviewer.toggle_always(shown)
    begin(repo)[0].set_paths(shown, "src")
    with pytest.raises(api.Refused, match="changed or decided since"):
        reviewer.undo()
    assert repo.queue()[0]["paths"] == ["src"]


@pytest.mark.parametrize("typed", ["../outside", "/etc/hosts", '"open'])
def test_bad_paths_change_nothing(repo, typed):
    repo.propose(POOL, "--path", "src/pool.py")
    reviewer, [shown] = begin(repo)
    with pytest.raises(api.BrainError):
        reviewer.set_paths(shown, typed)
    assert repo.queue()[0]["paths"] == ["src/pool.py"]


def test_turning_always_on_warns_of_the_budget(repo):
    repo.brain("config", "budget", "100")
    repo.brain("add", ERRORS, "--always")
    repo.propose(POOL)
    reviewer, [shown] = begin(repo)
    [warning] = reviewer.toggle_always(shown).warnings
    assert "with the 1 that waits, they would take 45 tokens of 40" in warning


def test_the_session_ends_at_the_fold_and_m_goes_on(repo):
    repo.propose(POOL)
    revise(repo, repo.propose(TIMES), dismiss="It is obvious.")
    printed = review_in_a_terminal(repo, "w", "tsrc\n", "a", "m")
    assert printed[2].endswith("That is all for now. 1 folded: recommended for dismissal.\n[m]ore [u]ndo")
    assert "It is obvious." in printed[3]
    [entry] = repo.json("list")["entries"]
    assert entry["always"]
    assert entry["paths"] == ["src"]


@pytest.mark.anyio
async def test_the_browser_has_the_same_keys(repo):
    revise(repo, repo.propose(POOL), title="Fork with care")
    revise(repo, repo.propose(TIMES), dismiss="It is obvious.")
    async with Browser(repo.root).run_test(size=(120, 30)) as pilot:
        screen = await screen_after(pilot)
        assert "1 folded: recommended for dismissal. m shows them." in screen
        assert "Store times" not in screen
        assert "Fork with care" not in await screen_after(pilot, "b")
        await screen_after(pilot, "u", "w", "t", *"data", "enter")
        assert "Nothing pressing." in await screen_after(pilot, "a")
        assert "It is obvious." in await screen_after(pilot, "m")
    [entry] = repo.json("list")["entries"]
    assert entry["title"] == "Fork with care"
    assert entry["always"]
    assert entry["paths"] == ["data"]
