"""The main loop, from a commit to an agent's context."""

import re

import pytest
from inline_snapshot import snapshot
from sandbox import BRAIN, POOL, TIMES, titles


def test_a_commit_becomes_memory(plain):
    def brain(*args):
        return re.sub(r"commit [0-9a-f]{10}", "commit HASH", plain.run(*BRAIN, *args).text)

    assert brain("setup") == snapshot("""\
brain is set up, with the preset recommended-semi-auto.
  created .brain/README.md
  created .brain/config.toml
  wrote the hook scripts in .git/brain/hooks/
  added .git/hooks/post-commit
  added .git/hooks/post-rewrite
  added .git/hooks/post-merge

No agent was found, so none is connected. To connect one: brain setup --agent NAME
The names are claude, codex, cursor, copilot, gemini, windsurf, devin, opencode, kiro.

Try:
  brain learn                            find the lessons in the history so far
  brain why FILE[:LINE]                  see what the history says about some code
  git commit -m "..." -m "Gotcha: ..."   a commit that says why becomes a candidate
  brain review                           decide what is worth remembering
  brain conversation-start --task "..."  see what an agent is told
""")
    plain.commit_all()
    commit = plain.commit(
        f"Fix garbled replies\n\n{POOL}", {"src/pool.py": "SIZE = 2\n"}, "--date=2026-03-04T23:30-0500"
    )
    assert brain("review") == snapshot("""\
35bjzzbm  gotcha      Close the pool before forking
    A forked child inherits its sockets.
    commit HASH · src/pool.py · safe

1 waiting, 1 safe. A person decides with `brain review` in a terminal.
""")
    assert plain.json("conversation-start", "--task", "fork the pool")["entries"] == []
    assert brain("approve", "--safe") == snapshot("""\
approved  35bjzzbm  gotcha      Close the pool before forking

Wrote 1 file in .brain/. To commit:
    git add .brain && git commit -m "Update memory"
""")
    [(name, content)] = plain.files(".brain/gotchas").items()
    assert name == snapshot(".brain/gotchas/close-the-pool-before-forking-35bjzzbm.md")
    assert content.decode().replace(commit, "HASH") == snapshot("""\
---
id: 35bjzzbm
title: Close the pool before forking
paths: [src/pool.py]
created: 2026-03-05
source: {commit: HASH}
imprint: {src/pool.py: "1:zEuRAA/xRor"}
---
A forked child inherits its sockets.
""")
    assert brain("status") == snapshot("""\
preset       recommended-semi-auto
hooks        working
agents       none is connected: brain setup --agent NAME
entries      1 active: 1 gotcha
queue        0 waiting
approved     1 of 1 from commits
uncommitted  1 entry file
next         Commit the memory: git add .brain && git commit -m "Update memory"
""")
    assert brain("conversation-start", "--task", "fork the workers", "--session", "one") == snapshot("""\
# Repository memory
- [35bjzzbm] gotcha: Close the pool before forking (src/pool.py)
  A forked child inherits its sockets.
""")
    assert brain("why", "src/pool.py") == snapshot("""\
35bjzzbm  gotcha      Close the pool before forking
    A forked child inherits its sockets.
    src/pool.py · commit HASH · 2026-03-05
""")


@pytest.mark.failure("dirty tree")
def test_reading_and_capturing_leave_the_tree_clean(hooked):
    id_ = hooked.propose(POOL)
    hooked.brain("approve", id_)
    hooked.commit_all()
    hooked.commit(TIMES)
    hooked.wait_for_worker()
    for command in (
        ["conversation-start"],
        ["search", "pool"],
        ["show", id_],
        ["list"],
        ["status"],
        ["review"],
        ["doctor"],
    ):
        hooked.brain(*command)
    assert hooked.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.failure("rewritten history")
def test_an_entry_outlives_a_squash_merge(hooked):
    hooked.git("switch", "-qc", "feature")
    hooked.commit(f"Fix\n\n{POOL}")
    hooked.commit(f"Fix replies\n\n{POOL}", None, "--amend")
    source = hooked.commit(f"Fix garbled replies\n\n{POOL}", None, "--amend")
    hooked.brain("approve", "--all")
    hooked.commit_all()
    hooked.git("switch", "-q", "main")
    hooked.git("merge", "-q", "--squash", "feature")
    hooked.git("commit", "-q", "--no-edit")
    hooked.git("branch", "-qD", "feature")
    assert hooked.queue() == []

    fresh = hooked.clone("fresh")
    fresh.git("cat-file", "-e", source, code=1)
    [entry] = fresh.json("conversation-start", "--task", "forking")["entries"]
    assert fresh.listed() == [entry["title"]]
    assert entry["source"] == {"commit": source}
    assert entry["stale"] == ""
    shown = fresh.brain("show", entry["id"]).out
    assert "A forked child inherits its sockets." in shown
    assert source[:10] in shown
    fresh.brain("history", entry["id"])


@pytest.mark.failure("merges")
def test_two_people_approving_the_same_candidate_merge_cleanly(repo):
    repo.commit(POOL)
    other = repo.clone("other")
    for clone, own in ((repo, TIMES), (other, "Pattern: Register a new exporter in plugins.py")):
        clone.brain("extract-commit")
        clone.brain("capture", own)
        clone.brain("approve", "--all")
        clone.commit_all()
    other.git("pull", "-q", "--no-rebase", "--no-edit")
    assert len(titles(other.json("list")["entries"])) == 3


@pytest.mark.failure("merges")
def test_branches_merge_their_entries_and_a_conflicted_file_is_withheld(repo):
    repo.commit(POOL)
    repo.git("branch", "second")
    for branch in ("main", "second"):
        repo.git("switch", "-q", branch)
        [shared] = repo.json("extract-commit")["candidates"]
        for number in range(4):
            repo.propose(f"Gotcha: trap {number} of {branch}")
        assert len(repo.json("approve", "--all")["entries"]) == 5, f"on {branch}"
        repo.commit_all(f"Memory on {branch}")
    repo.git("merge", "-q", "--no-edit", "main")
    assert len(repo.listed()) == 9
    assert repo.json("list")["problems"] == []

    file = f".brain/{repo.shown(shared['id'])['file']}"
    for branch in ("main", "second"):
        repo.git("switch", "-q", branch)
        repo.commit("Reword", {file: repo.read(file).replace("its sockets", f"the sockets of {branch}")})
    repo.git("merge", "-q", "--no-edit", "main", code=1)
    assert f"{file}: it has merge conflict markers" in repo.brain("list").err
    assert len(repo.listed()) == 8
    assert "inherits" not in repo.context("--task", "close the pool before forking")
