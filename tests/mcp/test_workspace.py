"""A server that was not started in the repository, and arguments that a model left blank."""

import pytest
from clients import both_protocols, call, in_process
from mcp.types import ElicitResult, ListRootsResult, Root
from sandbox import POOL, Clone

pytestmark = pytest.mark.anyio


@pytest.fixture
def other(repo, tmp_path):
    repo.entry("cents", "Store money as whole cents", always=True)
    clone = Clone.create(tmp_path / "the other é")
    clone.commit("Start", {"src/pool.py": "SIZE = 2\n"})
    clone.brain("init")
    clone.entry("utc", "Store times in UTC", always=True)
    return clone


def offering(roots):
    async def answer(_context):
        return ListRootsResult(roots=[Root(uri=clone.root.as_uri()) for clone in roots])

    return {"list_roots_callback": answer}


@pytest.mark.failure("a server started elsewhere")
async def test_absolute_paths_lead_one_server_to_several_repositories(repo, other, home):
    async with in_process(Clone(home)) as client:
        assert "Give an absolute path" in await call(client, "brain_search", error=True)
        assert "[cents]" in await call(client, "brain_conversation_start", paths=[str(repo.root / "src/new.py")])
        assert "whole cents" in await call(client, "brain_get", ids=["cents"])
        await call(client, "brain_work", action="note", text="Looked at the pool", task="Mend the pool")
        await call(client, "brain_capture", text=POOL, paths=[str(other.root / "src/pool.py")])
        await call(client, "brain_work", action="note", text="Its thread is another")
        found = await call(client, "brain_search")
        assert "[utc]" in found
        assert f"{other.root}, named last" in found
        assert f"{other.root}, named last" in await call(client, "brain_get", ids=["nothing"], error=True)
        assert "whole cents" in await call(client, "brain_get", ids=["cents"])
    assert repo.queue() == []
    assert other.queue()[0]["paths"] == ["src/pool.py"]


@pytest.mark.failure("a server started elsewhere")
@both_protocols
async def test_the_clients_roots_lead_to_the_repository(repo, other, home, mode):
    async def yes(_context, _question):
        return ElicitResult(action="accept", content={"approve": True})

    home = Clone(home)
    home.git("init", "-q")  # for dotfiles
    roots = [repo]
    async with in_process(home, mode=mode, elicitation_callback=yes, **offering(roots)) as client:
        assert "[cents]" in await call(client, "brain_conversation_start", task="Mend the pool")
        assert "Approved" in await call(client, "brain_approve", ids=[repo.propose(POOL)])
        roots[:] = [other]
        assert "[utc]" in await call(client, "brain_search")
        roots.append(repo)
        assert f"{other.root} or {repo.root}?" in await call(client, "brain_capture", text=POOL, error=True)
        assert "[cents]" in await call(client, "brain_conversation_start", paths=[str(repo.root)])
        assert "[cents]" in await call(client, "brain_search")


@pytest.mark.failure("a server started elsewhere")
async def test_a_server_leaves_its_own_repository_only_for_one_of_the_roots(repo, other):
    roots = [repo]
    async with in_process(repo, **offering(roots)) as client:
        assert "[utc]" not in await call(client, "brain_conversation_start", paths=[str(other.root / "src/pool.py")])
        roots.append(other)
        assert "[utc]" in await call(client, "brain_conversation_start", paths=[str(other.root / "src/pool.py")])
        assert "[cents]" in await call(client, "brain_conversation_start", paths=[str(repo.root / "src/pool.py")])


@pytest.mark.failure("a server started elsewhere")
@pytest.mark.parametrize(("mode", "in_home"), [("legacy", True), ("auto", True), ("auto", False)])
async def test_an_absolute_path_moves_only_its_own_call(repo, other, home, mode, in_home):
    started, roots = (Clone(home), [repo]) if in_home else (repo, [repo, other])
    waiting = other.propose("Never log a card number")
    async with in_process(started, mode=mode, **offering(roots)) as client:
        await call(client, "brain_work", action="note", text="Looked at the pool", task="Mend the pool")
        await call(client, "brain_preflight", paths=[str(other.root / "src/pool.py")])
        assert "[cents]" in await call(client, "brain_search")
        assert str(other.root) in await call(client, "brain_get", ids=["utc"])
        assert "card number" in await call(client, "brain_review", ids=[waiting])
        await call(client, "brain_change", action="retire", id="utc")
        await call(client, "brain_capture", text=POOL, paths=["src/pool.py"])
        await call(client, "brain_work", action="note", text="Went on")
    assert [candidate["action"] for candidate in repo.queue()] == ["add"]
    assert sorted(candidate["action"] for candidate in other.queue()) == ["add", "retire"]
    assert len(repo.json("thread", "list")["threads"]) == 1


@pytest.mark.failure("empty optional arguments")
@pytest.mark.parametrize("blank", [None, ""])
async def test_a_blank_optional_argument_is_as_if_left_out(repo, blank):
    repo.entry("cents", "Store money as whole cents", tags=["money"])
    waiting = repo.propose(POOL)
    needed = {
        "brain_conversation_start": {"session": "s", "reset": True},
        "brain_capture": {"text": POOL},
        "brain_preflight": {"intent": "Grow the pool"},
        "brain_code": {"ask": "search", "about": "SIZE"},
        "brain_get": {"ids": ["cents"]},
        "brain_change": {"action": "retire", "id": "cents"},
        "brain_work": {"action": "reindex"},
    }
    async with in_process(repo) as client:
        for tool in (await client.list_tools()).tools:
            if tool.name != "brain_approve":  # it has no optional argument
                given = needed.get(tool.name, {})
                await call(client, tool.name, **given)  # from now on, the same call gets the same answer
                filled = dict.fromkeys(tool.input_schema["properties"], blank) | given
                assert await call(client, tool.name, **filled) == await call(client, tool.name, **given), tool.name
        revision = {"id": waiting, "title": "Close the pool first", "kind": blank, "body": blank, "always": blank}
        await call(client, "brain_change", action="revise", revisions=[revision])
        fields = {"title": "Be brief", "kind": "convention", "state": blank, "due": blank, "paths": blank}
        assert "Proposed" in await call(client, "brain_change", action="add", fields=fields)
        await call(client, "brain_preflight", paths=[blank, "src/pool.py"])
        await call(client, "brain_capture", text=blank, error=True)
    [revised] = [candidate for candidate in repo.queue() if candidate["id"] == waiting]
    assert "inherits its sockets" in revised["body"]


@pytest.mark.failure("empty optional arguments")
async def test_a_blank_field_erases_nothing_and_an_empty_list_clears_it(repo):
    repo.entry("cents", "Store cents", "Floats round.", paths=["src"], tags=["money"], aliases=["pence"], label="M-1")

    async def edited(**fields):
        await call(client, "brain_change", action="edit", id="cents", fields=fields)
        repo.brain("approve", repo.queue()[0]["id"])
        return await call(client, "brain_get", ids=["cents"])

    async with in_process(repo) as client:
        before = await call(client, "brain_get", ids=["cents"])
        after = await edited(title="Two", body="", paths=None, tags="", state="", aliases=[""], label=None)
        assert after == before.replace("Store cents", "Two")
        cleared = await edited(body=[], tags=[], label=[])
    assert [word for word in ("Floats", "money", "M-1", "pence") if word in cleared] == ["pence"]


async def test_a_blank_clears_a_field_where_an_edit_names_only_a_few(repo):
    repo.entry("cents", "Store cents", "Floats round.", tags=["money"], label="M-1")
    async with in_process(repo) as client:
        await call(client, "brain_change", action="edit", id="cents", fields={"title": "", "label": None, "body": ""})
    repo.brain("approve", "--all")
    entry = repo.shown("cents")
    assert entry["label"] is None
    assert entry["body"] == ""
    assert entry["title"] == "Store cents"
    assert entry["tags"] == ["money"]
