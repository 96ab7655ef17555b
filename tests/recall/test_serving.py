"""Searching, and what a conversation is told."""

import os
import re
import sys

import pytest
from sandbox import BRAIN, POOL, Clone, titles

from brain.recall.bundle import tokens


@pytest.fixture
def memory(repo):
    repo.entry("pool", "Close the pool before forking", "A child inherits sockets.", paths=["src/pool.py"], tags=["DB"])
    repo.entry(
        "utc", "Store times in UTC", "See parseTimestamp on GitHub.", "decision", paths=["src/api"], label="ADR-42"
    )
    repo.entry("cjk", "连接池必须在派生前关闭", "Подключения закрываются.", paths=["web/*.{ts,tsx}"])
    repo.entry("old", "Fork with the pool open", status="retired", paths=["src/pool.py"])
    return repo


def ids(clone, *args):
    return [entry["id"] for entry in clone.json(*args)["entries"]]


def ids_in(context):
    return re.findall(r"(?m)^- \[(\w+)\]", context)


def start(clone, *args):
    answer = clone.json("conversation-start", *args)
    return answer["action"], [entry["id"] for entry in answer["entries"]]


@pytest.mark.failure("queries")
@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("forked pools", ["pool"]),
        ("sock", ["pool"]),
        ("timestamp", ["utc"]),
        ("github", ["utc"]),
        ("连接池", ["cjk"]),
        ("ПОДКЛЮЧЕНИЯ", ["cjk"]),
        ("src\\pool.py", ["pool"]),
        ('"pool" AND (NOT', ["pool"]),
        ("src/pool.py", ["pool"]),
        ("“pool’s”", ["pool"]),
        ("^fork OR -pool*", ["pool"]),
        ("kubernetes", []),
        *((other, []) for other in ("اتصال", "कनेक्शन", "연결", "つなぐ", "😀", "/", "\\", "{a b}: c + d")),
        *((junk, []) for junk in ('"', "*", "title:", "NEAR(", "'; DROP TABLE files", "", "\udcff")),
    ],
)
def test_search_takes_any_query(memory, query, found):
    assert ids(memory, "search", query) == found
    memory.brain("conversation-start", f"--task={query}")


def test_list_and_search_filter_by_kind_tag_and_status(memory):
    assert ids(memory, "list", "--kind", "decision") == ["utc"]
    assert ids(memory, "list", "--tag", "db") == ["pool"]
    assert ids(memory, "search", "pool", "--status", "retired") == ["old"]
    assert sorted(ids(memory, "search", "pool", "--status", "all")) == ["old", "pool"]
    assert ids(memory, "search", "pool", "--kind", "decision") == []


def test_show_takes_a_prefix_or_a_label(memory):
    assert ids(memory, "show", "adr-42", "PO", "old") == ["utc", "pool", "old"]


@pytest.mark.failure("odd paths")
@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("src/pool.py", ["pool"]),
        ("src\\api\\x.py", ["utc"]),
        ("./web/a.tsx", ["cjk"]),
        ("src/apiary.py", []),
        ("src/api/", ["utc"]),
    ],
)
def test_why_finds_a_paths_entries_however_it_is_written(memory, path, found):
    assert ids(memory, "why", path) == found


@pytest.mark.failure("odd paths")
def test_a_path_with_backslashes_finds_its_files_entry(repo):
    for name in "xy":
        repo.entry(name, "Retry once", paths=[f"src/api/{name}.py"])
    for command in (["search"], ["conversation-start", "--path"]):
        assert ids(repo, *command, "src\\api\\x.py")[0] == "x", f"brain {command[0]}"


def test_why_from_a_subfolder_or_by_absolute_path(memory):
    inner = Clone(memory.root / "src")
    for path in ("pool.py", "src/pool.py", "../src/pool.py", str(inner.root / "pool.py")):
        assert ids(inner, "why", path) == ["pool"], f"brain why {path}"


def test_a_session_is_told_only_what_is_new_to_it(memory):
    session = ["--session", "s", "--task"]
    assert start(memory, *session, "fork the workers") == ("start", ["pool"])
    assert start(memory, *session, "fork the workers") == ("skip", [])
    assert start(memory, *session, "tidy up", "--path", "src/api/x.py") == ("inject", ["utc"])
    memory.entry("pool", "Close the pool before forking", "Use os.register_at_fork.")
    assert start(memory, *session, "tidy up") == ("inject", ["pool"])
    memory.entry("utc", "Store times in UTC", kind="decision", status="retired")
    answer = memory.json("conversation-start", *session, "tidy up")
    assert answer["action"] == "inject"
    assert answer["entries"] == []
    assert "[utc] no longer applies (retired)" in answer["context"]
    assert start(memory, *session, "fork the workers") == ("skip", [])
    assert start(memory, *session, "fork the workers", "--reset") == ("start", ["pool"])


def test_without_a_session_it_names_one_and_never_skips(memory):
    first, second = (memory.json("conversation-start", "--task", "fork") for _ in range(2))
    assert first["action"] == "start"
    assert second["action"] == "start"
    assert first["session"] in first["context"]
    assert start(memory, "--session", first["session"], "--task", "fork") == ("skip", [])


def test_nothing_relevant_nothing_served(memory):
    memory.propose("Gotcha: Translate the landing page last.")
    memory.entry("expired", "Translate the landing page first", expires="2020-01-01")
    answer = memory.json("conversation-start", "--session", "s", "--task", "translate the landing page")
    assert answer["context"] == ""
    assert answer["entries"] == []


def test_always_rules_come_first_but_leave_room_for_matches(memory):
    for number in range(60):
        memory.entry(f"rule{number}", f"Rule {number} applies to every change that anyone makes here", always=True)
    served = start(memory, "--task", "fork the workers", "--budget", "300")[1]
    assert served[0].startswith("rule")
    assert "pool" in served


@pytest.mark.failure("context cut")
@pytest.mark.parametrize(
    ("title", "task"), [("Retry the upload", "retry an upload"), ("上传失败时必须重试", "重试上传")]
)
def test_a_large_memory_is_cut_to_whole_items(repo, title, task):
    for number in range(998):
        repo.entry(f"e{number}", f"{title} {number}", f"{title}. " * 5 + "END")
    repo.entry("weighty", f"{title} 998", f"{title}. " * 5 + "END", importance="high")
    repo.entry("huge", f"{title} {title}", f"{title}. " * (30_000 // len(f"{title}. ".encode())), always=True)
    answer = repo.json("conversation-start", "--task", task, "--session", "s")
    context = answer["context"]
    assert tokens(context) <= 1200
    assert len(context.encode()) < 5000
    assert ids_in(context) == [entry["id"] for entry in answer["entries"]]
    assert start(repo, "--task", task, "--session", "s") == ("skip", [])

    repo.brain("config", "budget", "100000")
    hooked = repo.hook("UserPromptSubmit", session="other", host="codex", prompt=task)
    assert len(hooked.encode()) < 10_000
    assert ids_in(hooked)[:2] == ["huge", "weighty"]
    served = ids_in(context)
    assert served[:2] == ["huge", "weighty"]
    assert context.count("END") == len(served) - 1, "an entry other than the huge one was cut short"
    assert len(served) > 6
    assert f"{1000 - len(served)} more" in context


def test_a_newly_approved_entry_reaches_a_running_conversation(repo):
    assert start(repo, "--session", "s") == ("start", [])
    id_ = repo.propose(POOL)
    assert start(repo, "--session", "s") == ("skip", [])
    repo.brain("approve", id_)
    assert start(repo, "--session", "s") == ("inject", [id_])


def test_an_entrys_text_cannot_act_on_the_terminal(repo):
    repo.entry("x", "Plain [bold]text[/bold]", "a\x1b[2Jb\x9b\u202e")
    for command in (["show", "x"], ["conversation-start"], ["list", "--format", "json"]):
        out = repo.brain(*command).out
        assert "[bold]text[/bold]" in out, f"brain {command[0]}"
        assert not set(out) & set("\x1b\x9b\u202e"), f"brain {command[0]}"


@pytest.mark.failure("odd paths")
def test_a_locale_that_is_not_utf_8(repo):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    repo.commit("Gotcha: 连接池必须关闭", {"src/café.py": "x"})
    repo.entry("naïve", "Naïve")
    repo.run(*BRAIN, "extract-commit", env=env)
    repo.run(*BRAIN, "approve", "--safe", env=env)
    for command in (["search", "连接池"], ["why", "src/café.py"]):
        assert "连接池必须关闭" in repo.run(*BRAIN, *command, env=env).out, f"brain {command[0]}"
    assert "naïve" in repo.run(*BRAIN, "list", env=env).out


@pytest.mark.parametrize(
    "command", [["search", "pool"], ["conversation-start", "--task=fork", "--path", "src/pool.py"]]
)
def test_warm_reads_import_nothing_slow(memory, command):
    memory.brain("list")
    result = memory.run(sys.executable, "-X", "importtime", *BRAIN[1:], *command)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.err.splitlines()}
    assert "Close the pool" in result.out
    assert "sqlite3" in imported
    assert not imported & {"typer", "pydantic", "git", "rich", "yaml", "mcp", "filelock"}
    assert sys.version_info >= (3, 12) or "inspect" not in imported  # from then on, every dataclass needs it


@pytest.mark.parametrize("command", [["status"], ["review", "--list"]])
def test_looking_at_the_queue_imports_nothing_slow(memory, command):
    memory.propose("Gotcha: Times are in UTC, because the servers differ.")
    memory.brain(*command)
    result = memory.run(sys.executable, "-X", "importtime", *BRAIN[1:], *command)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.err.splitlines()}
    assert "1 waiting" in result.out
    assert not imported & {"typer", "pydantic", "git", "rich", "yaml", "markdown_it", "rapidfuzz", "tree_sitter"}


def test_the_table_of_commands_loads_none_of_their_work(plain):
    """An annotation such as `api.Candidate` that is not in quotes would load it for every command."""
    loaded = plain.run(sys.executable, "-P", "-c", "import sys, brain.cli.app; print(*sys.modules)").out.split()
    assert [name for name in loaded if name.startswith(("brain.api.", "brain.capture", "brain.review"))] == []


def test_titles_are_listed_weightiest_first(repo):
    for importance in ("low", "high", "medium"):
        repo.entry(importance, importance, importance=importance)
    assert titles(repo.json("list")["entries"]) == ["high", "medium", "low"]
