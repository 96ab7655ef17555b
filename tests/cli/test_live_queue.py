"""A review that stays open does not list the queue again for each key, and what it shows must still be true."""

from dataclasses import replace

import pytest
from sandbox import ERRORS, POOL, TIMES

from brain import api
from brain.views.reviewer import Reviewer

FORKING = "Gotcha: Close the pool before forking workers. A forked child inherits its sockets and replies."


def opened(repo):
    reviewer = Reviewer(api.open_project(repo.root))
    reviewer.read()
    return reviewer


def card(reviewer, id_):
    reviewer.refresh(id_)
    return reviewer.sitting.waiting[id_]


def test_a_card_is_what_a_new_listing_would_show_after_each_step(repo):
    pool, forking, _ = repo.propose(POOL), repo.propose(FORKING), repo.propose(TIMES)
    reviewer = opened(repo)

    def rivals():
        [listed] = [one for one in api.review(reviewer.project).candidates if one.id == forking]
        assert card(reviewer, forking) == listed
        return [(other.id, other.approved) for other in listed.look_alikes]

    assert rivals() == [(pool, False)]
    reviewer.approve(card(reviewer, pool))
    assert rivals() == [(pool, True)]
    reviewer.undo()
    assert rivals() == [(pool, False)]
    shown = card(reviewer, pool)
    reviewer.revise(shown, replace(shown.entry, title="Pin the compiler", body="Releases differ."))
    assert rivals() == []
    reviewer.undo()
    reviewer.dismiss([pool])
    assert rivals() == []
    assert card(reviewer, forking).safe


def test_nothing_is_decided_on_a_card_that_another_process_has_outdated(repo):
    pool = repo.propose(POOL)
    reviewer = opened(repo)
    shown = card(reviewer, pool)
    errors = repo.propose(ERRORS)
    reviewer.check_current(shown)  # another candidate does not concern it
    assert reviewer.sitting.order == [pool, errors]

    repo.write(".brain/conventions/open.md", "---\ntitle: Never close the pool before forking\n---\n")
    with pytest.raises(api.Refused, match="has changed meanwhile"):
        reviewer.check_current(shown)
    [rival] = card(reviewer, pool).look_alikes
    assert rival.may_conflict


def test_a_brief_listing_opens_on_the_same_cards_and_counts_the_same(repo):
    project = api.open_project(repo.root)
    lessons = (f"Gotcha: Close pool{n % 7} before step{n % 7} because worker{n} fails for now." for n in range(40))
    api.capture(project, "\n".join([*lessons, TIMES]))
    whole, brief = api.review(project), api.review(project, brief=True)
    assert whole.folded == brief.folded != {}
    assert [one for one in brief.candidates if not one.folded] == [one for one in whole.candidates if not one.folded]
    assert {one.id for one in brief.candidates if one.safe} == {one.id for one in whole.candidates if one.safe}
