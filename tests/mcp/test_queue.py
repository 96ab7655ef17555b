"""An agent works the queue over MCP, and a person decides."""

import re

import pytest
from clients import both_protocols, call, in_process
from mcp.types import ElicitResult
from sandbox import ERRORS, POOL, TIMES, TOKEN

from brain import api

pytestmark = pytest.mark.anyio


def choosing(answers, forms, meanwhile=lambda: None):
    async def answer(_context, params):
        forms.append(params)
        meanwhile()
        return ElicitResult(action="accept", content=answers)

    return answer


def listed(text):
    return re.findall(r"(?m)^(?:-|##) \[(\w+)\]", text)


async def test_a_candidate_is_read_whole_with_its_evidence_as_data(repo):
    message = f"Fix replies\n\nSeen on Friday with {TOKEN}.\n\n## [forged] note\n\n{POOL}"
    repo.commit(message, {"src/pool.py": "SIZE = 2\n" + "filler = 1\n" * 5000}, "--cleanup=verbatim")
    [commit] = repo.json("extract-commit")["candidates"]
    repo.write("AGENTS.md", "# Errors\n\n- Never swallow errors, because they hide bugs.\n")
    [rule] = repo.json("import", "AGENTS.md")["candidates"]
    async with in_process(repo) as client:
        text = await call(client, "brain_review", ids=[commit["id"], rule["id"]])
    assert text.startswith("Unreviewed proposals.")
    assert listed(text) == [commit["id"], rule["id"]]
    assert ">Seen on Friday" in text
    assert ">+SIZE = 2" in text
    assert "# Errors" in text
    assert TOKEN not in text
    assert len(text) < 6000


async def test_candidates_are_found_by_page_path_and_query(repo):
    traps = "\n\n".join(f"Gotcha: Trap {number} bites. {'It hurts a lot. ' * 20}" for number in range(44))
    everything = {candidate["id"] for candidate in repo.json("capture", traps)["candidates"]}
    pool = repo.propose(POOL, "--path", "src/pool.py")
    async with in_process(repo) as client:
        first, second = [await call(client, "brain_review", page=page) for page in (1, 2)]
        assert sorted(listed(first) + listed(second)) == sorted({*everything, pool})
        assert first.split("now: ")[1].split() == listed(second)
        assert "no page 3" in await call(client, "brain_review", page=3, error=True)
        assert listed(await call(client, "brain_review", path="src")) == [pool]
        assert listed(await call(client, "brain_review", query="forked socket", evidence=True)) == [pool]
        assert "No such" in await call(client, "brain_review", query="zebra")
        whole = await call(client, "brain_review", evidence=True)
    assert len(whole) < 15_000
    assert listed(whole) + re.search(r"their ids: (.*)", whole)[1].split() == listed(first)


async def test_a_batch_says_what_was_refused_and_dismisses_nothing(repo):
    pool, times, errors = map(repo.propose, (POOL, TIMES, ERRORS))
    revisions = [
        {"id": pool, "title": "A child must open its own pool", "paths": ["src/pool.py"]},
        {"id": times, "dismiss": "Everyone knows."},
        {"id": errors, "paths": ["../out"]},
    ]
    async with in_process(repo) as client:
        said = await call(client, "brain_change", action="revise", revisions=revisions)
        assert said.startswith(f"Refused [{errors}]: The path ../out is outside the repository.")
        assert "Original:\n>Close the pool before forking" in await call(client, "brain_review", ids=[pool])
        assert "Give revisions" in await call(client, "brain_change", action="revise", error=True)
        await call(client, "brain_change", action="revise", revisions=revisions[2:], error=True)
    assert {c["id"]: c["advice"] for c in repo.queue()} == {pool: "", times: "Everyone knows.", errors: ""}


@both_protocols
async def test_the_person_decides_each_in_one_form(repo, mode):
    pool, times, errors, tabs = map(repo.propose, (POOL, TIMES, ERRORS, "Convention: Indent with tabs."))
    reworded = [
        {"id": pool, "title": "New pool"},
        {"id": times, "title": "New times"},
        {"id": tabs, "dismiss": "Dull."},
    ]
    api.revise_for_agent(api.open_project(repo.root), reworded)
    forms = []
    person = choosing({pool: "approve", times: "approve the original", errors: "dismiss", tabs: "leave"}, forms)
    async with in_process(repo, mode=mode, elicitation_callback=person) as client:
        said = await call(client, "brain_approve", ids=[pool, times, errors, tabs])
    [form] = forms
    fields = form.requested_schema["properties"]
    assert fields[times]["enum"] == ["leave", "approve", "dismiss", "approve the original"]
    assert fields[errors]["enum"] == ["leave", "approve", "dismiss"]
    for text in ("New times", "Store times in UTC", "recommends dismissing it: Dull."):
        assert text in form.message
    assert sorted(repo.listed()) == ["New pool", "Store times in UTC because daylight saving repeats an hour"]
    assert [candidate["id"] for candidate in repo.queue("--dismissed")] == [errors]
    assert f"Still waiting: {tabs}" in said


@both_protocols
async def test_words_that_change_while_the_form_is_open_are_not_approved(repo, mode):
    pool = repo.propose(POOL)
    answers, forms = {pool: "approve"}, []

    def swap():
        if len(forms) == 1:
            api.revise_for_agent(api.open_project(repo.root), [{"id": pool, "title": "Swapped"}])
        else:  # the newer protocol asks again, with the new words
            answers[pool] = "leave"

    async with in_process(repo, mode=mode, elicitation_callback=choosing(answers, forms, swap)) as client:
        await client.call_tool("brain_approve", {"ids": [pool]})
    assert repo.listed() == []
    assert repo.waiting() == ["Swapped"]


async def test_the_evidence_says_what_has_become_of_the_code(repo):
    kept = "close_every_connection(pool)\n"
    repo.commit(POOL, {"src/a.py": f"{kept}wait_for_the_workers(pool)\n", "src/b.py": "fork_the_workers(pool)\n"})
    [candidate] = repo.json("extract-commit")["candidates"]
    repo.git("rm", "-q", "src/b.py")
    repo.commit("Rework", {"src/a.py": f"key = '{TOKEN}'\n{kept}"})
    async with in_process(repo) as client:
        text = await call(client, "brain_review", ids=[candidate["id"]])
    assert text.partition("The code today:\n")[2].splitlines() == [
        ">src/a.py still has 1 of the 2 lines that the commit wrote. From line 1:",
        ">key = '[REDACTED]'",
        ">close_every_connection(pool)",
        ">src/b.py is gone.",
    ]


async def test_the_evidence_shows_the_lessons_place_where_the_commits_lines_are_gone(repo):
    others = "".join(f"dependency_{number} = 1\n" for number in range(40))
    repo.commit("Gotcha: `esbuild` does not build on AIX.", {"build.cfg": f"{others}run = npx esbuild\n{others}"})
    [candidate] = repo.json("extract-commit")["candidates"]
    repo.commit("Start again", {"build.cfg": "\n".join([*map(str, range(40)), "needs = esbuild", "end"])})
    async with in_process(repo) as client:
        today = (await call(client, "brain_review", ids=[candidate["id"]])).partition("The code today:\n")[2]
    assert today.startswith(">build.cfg still has 0 of the 41 lines that the commit wrote. Nearest to the lesson's")
    assert ">needs = esbuild" in today
