"""`brain review` and `brain setup` at a real pseudo-terminal."""

import os
import re
import signal

import pexpect
import pytest
from inline_snapshot import snapshot
from sandbox import BRAIN, ERRORS, POOL, TIMES


def typing(repo, keys, *command, ready="uit ?", **variables):
    """Type all the keys at once when the first prompt shows. Returns the whole screen."""
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "1"} | variables
    child = pexpect.spawn(
        BRAIN[0],
        [*BRAIN[1:], *(command or ["review"])],
        cwd=repo.root,
        env=env,
        encoding="utf-8",
        timeout=60,
        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    child.expect_exact(ready)
    first = child.before + child.after
    child.send(keys)
    screen = first + child.read()
    child.close()
    assert child.exitstatus == 0, f"brain failed after the keys {keys!r}:\n{screen}"
    return "\n".join(line.rstrip() for line in re.sub(r"\x1b\[[\d;]*m", "", screen).splitlines())


def test_a_candidate_is_shown_beside_its_look_alike(repo):
    repo.entry("old", "Fork with the pool open", "It saves reconnecting.", paths=["src/pool.py"])
    commit = repo.commit(f"Fix\n\n{POOL} [bold]x[/bold]", {"src/pool.py": "2"}, "--date=2026-03-04T12:00Z")
    repo.brain("extract-commit")
    assert typing(repo, "q").replace(commit[:10], "0123456789") == snapshot("""\

1/1  gotcha  ffvhmw33 ──────────────────────────────────────────────────────────
this candidate                          │ may conflict with entry old
────────────────────────────────────────┼───────────────────────────────────────
Close the pool before forking           │ Fork with the pool open
A forked child inherits its sockets.    │ It saves reconnecting.
[bold]x[/bold]                          │

from      commit 0123456789 · 2026-03-04 · test@example.org
paths     src/pool.py
why       it has a `Gotcha:` line (confidence 0.95)
not safe  it may contradict entry old (Fork with the pool open)

[a]pprove [d]ismiss [e]dit [k]ind pa[t]hs al[w]ays [r]eplace [s]kip [q]uit ? q

0 approved, 0 dismissed, 1 waiting.\
""")


def test_approve_dismiss_skip(repo):
    first, second, third = [repo.propose(text) for text in (POOL, TIMES, ERRORS)]
    screen = typing(repo, "ads")
    assert "1 approved, 1 dismissed, 1 waiting." in screen
    assert "git add .brain" in screen
    assert repo.json("list")["entries"][0]["id"] == first
    assert repo.queue("--dismissed")[0]["id"] == second
    assert repo.queue()[0]["id"] == third


def test_undo_goes_back_step_by_step(repo):
    first, *_ = [repo.propose(text) for text in (POOL, TIMES, ERRORS)]
    typing(repo, "asuudq")
    assert repo.listed() == []
    assert repo.queue("--dismissed")[0]["id"] == first
    assert len(repo.queue()) == 2


@pytest.mark.needs("perl")
def test_edit_and_change_kind(repo):
    id_ = repo.propose(POOL)
    typing(repo, "ek3a", EDITOR="perl -pi -e 's/Close/Drain/'")
    [entry] = repo.json("list")["entries"]
    assert entry["id"] == id_
    assert entry["kind"] == "convention"
    assert entry["title"] == "Drain the pool before forking"


def test_replace_a_look_alike(repo):
    repo.entry("old", "Fork with the pool open")
    repo.propose(POOL)
    typing(repo, "r")
    assert repo.listed() == ["Close the pool before forking"]
    assert repo.listed("--status", "superseded") == ["Fork with the pool open"]


def test_arrow_keys_and_interrupts_decide_nothing(repo):
    repo.propose(POOL)
    assert "dismiss it for good" in typing(repo, "\x1b[A\x1b[Dq")
    typing(repo, "\x03")
    assert len(repo.queue()) == 1


@pytest.mark.needs("huggingface_hub", "onnxruntime", "tokenizers")
def test_setup_asks_about_the_history_then_the_rules_that_gain_then_the_model(plain):
    plain.write("CLAUDE.md", "- Never edit generated files.\n")
    screen = typing(plain, "\nn\n\nn\n", "setup", "--agent", "codex", ready="[Y/n]")
    assert "Download Xenova/all-MiniLM-L6-v2 (24 MB)" in screen
    assert "Codex does not load CLAUDE.md" in screen.partition("history so far?")[2]
    assert len(plain.queue()) == 1


def test_a_section_or_a_file_with_one_key(repo):
    rules = {"Tests": ["mocks", "sleeps"], "Data": ["floats", "nulls"], "Style": ["tabs", "globals"]}
    repo.write(
        "AGENTS.md", "".join(f"## {h}\n" + "".join(f"- Never use {x}.\n" for x in xs) for h, xs in rules.items())
    )
    repo.brain("import")
    screen = typing(repo, "DuDAsF")
    assert "3 approved, 2 dismissed, 1 waiting" in screen
    assert repo.waiting() == ["Style: Never use tabs"]
