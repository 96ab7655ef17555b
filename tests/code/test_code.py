"""The code graph, and what is built on it."""

import pytest
from sandbox import TOKEN, titles

# In each, `start` calls `helper`, which another file defines, and is a method of `Pool` where the language has those.
PROJECTS = {
    "python": {
        "app/__init__.py": "",
        "app/util.py": "def helper():\n    pass\n",
        "app/pool.py": "from .util import helper\n\nclass Pool:\n    @cache\n    def start():\n        helper()\n",
    },
    "javascript": {
        "app/util.js": "exports.helper = () => 1\n",
        "app/pool.jsx": "const util = require('./util')\nclass Pool { start() { return util.helper() } }\n",
    },
    "typescript": {
        "app/util.ts": "export const helper = <T,>(): number => 1\n",
        "app/pool.ts": "import { helper } from './util.js'\nexport class Pool { start(): void { helper<string>() } }\n",
    },
    "go": {
        "app/util/util.go": "package util\nfunc helper() {}\n",
        "app/pool.go": 'package app\nimport "example.org/m/app/util"\nfunc (p *Pool[T]) start() { util.helper() }\n',
    },
    "rust": {
        "app/src/util.rs": "pub fn helper() {}\n",
        "app/src/pool.rs": "use crate::util::{helper, Other};\nimpl<T> Pool<T> { fn start(&self) { helper(); } }\n",
    },
    "java": {
        "app/u/util.java": "package u;\nclass util { static void helper() {} }\n",
        "app/p/Pool.java": "package p;\nimport u.util;\nclass Pool { void start() { util.helper(); } }\n",
    },
    "c": {
        "app/util.h": "static inline int helper(void) { return 1; }\n",
        "app/pool.c": '#include "util.h"\n#include <stdio.h>\nstatic char **start(void) { helper(); return 0; }\n',
    },
    "c++": {
        "app/util.hpp": "namespace u { template <class T> T helper() { return T(); } }\n",
        "app/pool.cpp": '#include "app/util.hpp"\nconst int &Pool::start() { return helper<int>(); }\n',
    },
}


@pytest.mark.parametrize("language", PROJECTS)
def test_symbols_calls_and_imports(plain, language):
    *_, util, pool = PROJECTS[language]
    plain.commit("Add", PROJECTS[language])
    name = "start" if language == "c" else "Pool.start"
    assert [(s["name"], s["path"]) for s in plain.json("code", "symbol", name)["symbols"]] == [(name, pool)]
    [called] = plain.json("code", "callers", "helper")["edges"]
    assert called["caller"] == name
    assert called["callee"]["path"] == util
    assert called["by_name"] is False
    assert plain.json("code", "callees", name)["edges"] == [called]
    assert plain.json("code", "deps", pool)["needs"] == [util]
    assert plain.json("code", "deps", util)["needed_by"] == [pool]
    assert plain.git("status", "--porcelain") == ""


@pytest.fixture
def app(repo):
    repo.commit(
        "Add", PROJECTS["python"] | {"app/main.py": "from app import pool\n\ndef run(thing):\n    thing.start()\n"}
    )
    repo.entry("sockets", "The helper leaks sockets", paths=["app/util.py"], symbols=["helper"])
    repo.entry("order", "Start the pool once", kind="convention", paths=["app/pool.py"])
    return repo


def test_the_graph_follows_the_files(app):
    assert "app/main.py:4  run → Pool.start  (matched by name only)" in app.brain("code", "callers", "start").out
    app.write("app/util.py", "def make_socket_helper(:\n")
    app.write("app/new.py", "def makeSocket():\n    pass\n")
    (app.root / "app/main.py").unlink()
    assert app.json("code", "search", "make sockets")["symbols"][0]["name"] == "makeSocket"
    assert app.json("code", "callers", "start")["edges"] == []
    assert "Perhaps makeSocket" in app.brain("code", "symbol", "make_socket", code=1).err


@pytest.mark.parametrize("target", ["helper", "app/util.py", "HEAD~1..HEAD", "HEAD"])
def test_impact_lists_callers_dependants_and_entries(app, target):
    app.commit("Change", {"app/util.py": "def helper():\n    return 2\n"})
    found = app.json("impact", target)
    assert [edge["caller"] for edge in found["callers"]] == ["Pool.start"]
    assert found["dependants"] == ["app/pool.py"]
    assert titles(found["entries"]) == ["The helper leaks sockets"]
    assert titles(found["nearby"]) == ["Start the pool once"]


def test_a_re_export_is_followed_and_a_local_function_is_not_called_from_outside(plain):
    files = {"app/__init__.py": "from .util import helper\n", "use.py": "import app\napp.helper()\n"}
    plain.commit("Add", PROJECTS["python"] | files | {"t.py": "def test():\n    def helper():\n        pass\n"})
    found = plain.json("code", "callers", "helper")["edges"]
    assert {(edge["callee"]["path"], edge["by_name"]) for edge in found} == {("app/util.py", False)}
    assert len(found) == 2


def test_topic_gathers_the_term_guide_entries_and_symbols(app):
    app.entry("word", "Reservoir", "Open connections.", "term", aliases=["pool"])
    app.entry("section", "How pools are shared", kind="guide")
    found = app.json("topic", "reservoir")
    assert found["term"]["id"] == "word"
    assert titles(found["guide"]) == ["How pools are shared"]
    assert titles(found["entries"]) == ["Start the pool once"]
    assert "Pool" in [symbol["name"] for symbol in found["symbols"]]


@pytest.mark.parametrize("target", ["helper", "stop the helper leaking sockets in the helper"])
def test_context_is_guide_then_knowledge_then_code(app, target):
    app.entry("section", "Overview", "A pool of workers.", "guide")
    app.brain("confirm", "sockets")
    text = app.json("context", target)["context"]
    parts = ["A pool of workers", "leaks sockets", "called by Pool.start", "def helper"]
    for part in parts:
        assert part in text
    assert sorted(parts, key=text.index) == parts
    assert len(app.json("context", target, "--budget", "60")["context"]) <= 240


def test_preflight_with_only_an_intent(repo):
    repo.entry("jwt", "Sessions are JWT bearer tokens", "Mobile clients have no cookies.", "decision")
    repo.entry("no", "Keep sessions in cookies", kind="decision", state="rejected")
    repo.entry("other", "Translate menus last")
    found = repo.json("preflight", "--intent", "switch JWT to cookies")
    assert found["risk"] == "high"
    assert found["conflicts"][0]["id"] == "jwt"
    assert found["rejected"][0]["id"] == "no"
    assert found["bugs"] == []
    assert repo.json("preflight", "--intent", "recolour the logo")["risk"] == "low"
    repo.brain("preflight", code=2)


def test_risk_grows_with_importance_and_dependants_not_with_the_number_of_entries(app):
    for number in range(20):
        app.entry(f"mild{number}", f"A note {number}", kind="note", paths=["app/main.py"])
    assert app.json("preflight", "app/main.py")["risk"] == "low"
    app.entry("grave", "It corrupts data", importance="high", paths=["app/util.py"])
    assert app.json("preflight", "app/util.py")["risk"] == "medium"
    app.commit("Use it", {f"app/user{n}.py": "import app.util\n" for n in range(3)})
    assert app.json("preflight", "app/util.py")["risk"] == "high"


def test_the_guide_is_proposed_from_the_repository_and_kept_current(app):
    app.write("README.md", "# App\n\nIt runs jobs on a pool of workers.\n")
    overview, architecture, *_ = app.json("guide", "init")["candidates"]
    assert "It runs jobs" in overview["body"]
    assert "`app/`: 4 files" in architecture["body"]
    app.brain("approve", "--all")
    assert app.json("guide", "init")["candidates"] == []
    app.brain("capture", "--kind", "guide", "Overview\nIt runs the nightly jobs.")
    app.brain("approve", "--all")
    rewritten, *others = app.json("guide", "list")["entries"]
    assert not rewritten["stale"]
    assert len(others) == 3
    for section in others:
        assert section["stale"], f"{section['title']} is not marked as out of date"
    app.entry("utc", "Store times in UTC", kind="decision", importance="high")
    [proposal] = app.json("sweep")["candidates"]
    assert proposal["title"] == "Decisions"
    assert proposal["body"] == "- Store times in UTC [utc]"


def test_the_impact_of_a_c_file_has_callers_that_know_it_by_a_common_header(repo):
    timer = "".join(f"void timer_{name}(void) {{}}\n" for name in ("init", "start", "stop", "run"))
    loop = '#include "internal.h"\nvoid loop(void) { timer_run(); }\n'
    repo.commit("Add timers", {"timer.c": timer, "internal.h": "void timer_run(void);\n", "loop.c": loop})
    assert "loop.c:2  loop → timer_run" in repo.brain("impact", "timer.c").out


def test_a_search_for_a_name_that_is_no_symbol_lists_its_lines(repo):
    files = {"src/task.h": "#define TASK_HEAVY 4\n#define TASK_HEAVYWEIGHT 8\n", "ci.yml": f"TASK_HEAVY: {TOKEN}\n"}
    repo.commit("Add flags", files)
    repo.entry("flags", "Set TASK_HEAVY on handshakes")
    repo.git("add", ".brain")
    assert repo.brain("code", "search", "TASK_HEAVY").out.splitlines() == [
        "No symbol matches.",
        "Lines with that name:",
        "  ci.yml:1  TASK_HEAVY: [REDACTED]",
        "  src/task.h:1  #define TASK_HEAVY 4",
    ]
    assert repo.json("code", "search", "no such words")["mentions"] == []


def test_a_line_too_long_to_read_ends_the_lines_with_a_name(repo):
    repo.commit("Add flags", {"a.h": "#define TASK_HEAVY 4\n", "b.txt": "TASK_HEAVY " + "x " * 150_000 + "\n"})
    assert [one["path"] for one in repo.json("code", "search", "TASK_HEAVY")["mentions"]] == ["a.h"]
