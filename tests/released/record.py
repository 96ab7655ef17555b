"""Record what this version writes and promises, in a folder named after it. Run it once, at a release.

The store is made in the folder that is given, whose path ends up in it: python tests/released/record.py /example
"""

import json
import os
import shutil
import sys
import tarfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from sandbox import ERRORS, POOL, TIMES, Clone
from test_released import COMMANDS, answers, key_paths, unpacked

from brain import __version__, api

CODE = "class Pool:\n    def close(self):\n        return self.sockets.clear()\n"
RETRY = "def retry(send, limit):\n    for attempt in range(limit):\n        send(pause=attempt * 2)\n"
RULING = {
    "id": 1,
    "path": "src/pool.py",
    "user": {"login": "reviewer"},
    "author_association": "MEMBER",
    "html_url": "https://github.com/example/shop/pull/7#discussion_r1",
    "body": "Convention: Quote table names, because they come from users.",
}


def fill(repo):
    repo.commit("Start", {"src/pool.py": "SIZE = 1\n", "AGENTS.md": "- Never edit generated files by hand.\n"})
    repo.brain("setup", "--agent", "claude", "--import")
    repo.stop_worker()
    repo.commit(f"Fix replies\n\n{POOL} Call `Pool.close` first.", {"src/pool.py": CODE})
    repo.brain("approve", "--all")
    fill_from_history(repo)
    old = repo.made("add", "Store local times", "--kind", "decision", "--label", "ADR-1", "--tag", "time")
    repo.brain("approve", repo.propose(TIMES), "--supersedes", old)
    repo.brain("add", "No prints", "--kind", "convention", "--forbid", "print", "--label", "RULE")
    repo.brain("add", "Use pnpm", "--kind", "convention", "--forbid-command", "yarn", "--label", "PNPM")
    repo.brain("config", "enforce_undone", "edits", "--layer", "repo")
    repo.brain("add", "Always avoid docker", "--kind", "preference", "--scope", "clone")
    repo.brain("add", "Bump, then tag", "--kind", "pattern", "--trigger", "release", "--scope", "user")
    repo.brain("add", "Layers", "--kind", "guide", "--body", "Handlers call the pool.")
    repo.brain("retire", repo.made("add", "Old note"), "--reason", "done with")
    repo.brain("define", "tenant", "--meaning", "A paying company.", "--alias", "org")
    goal = repo.made("plan", "add", "Ship billing", "--important", "--due", "2099-01-01")
    repo.brain("plan", "start", repo.made("plan", "add", "Write the API", "--parent", goal))
    repo.brain("dismiss", repo.propose(ERRORS))
    repo.propose("Gotcha: The cache outlives a deploy.")
    repo.brain("share", "--candidates")
    repo.commit_all()
    fill_queue(repo)
    repo.brain("config", "budget", "2000")
    repo.brain("thread", "save", "Half done", "--task", "Fork the workers", "--next", "Drain", "--decision", "One pool")
    repo.brain("session", "set", "no schema changes")
    repo.brain("claim", "src")
    repo.brain("feedback", "RULE", "helped")
    repo.brain("conversation-start", "--session", "old", "--task", "pool")
    repo.brain("snapshot", "create", "kept")
    repo.brain("edit", "RULE", "--title", "No debugging prints")
    repo.commit("Fix\n\nGotcha: A hook noted this, and no worker read it.")
    for name in ("hooks", "brain/hooks"):  # they name this machine's Python, and `setup` writes them
        shutil.rmtree(repo.root / ".git" / name)
    for name in ("no-worker", "worker-calls"):
        (repo.root / ".git" / name).unlink(missing_ok=True)


def fill_from_history(repo):
    """An attempt that was reverted, an entry whose lines are gone, and a lesson that an amend took away."""
    tried = repo.commit("Cache the prices", {"src/prices.py": "PRICES = load_all_prices(cached=True)\n"})
    repo.git("revert", "--no-commit", tried)
    reason = "Cached prices went stale, so customers were overcharged."
    repo.commit(f'Revert "Cache the prices"\n\nThis reverts commit {tried}.\n\n{reason}', {})
    repo.commit("Fix floods\n\nGotcha: Pause between retries. The bank blocks a burst.", {"src/retry.py": RETRY})
    repo.brain("approve", "--all")
    repo.commit("Send once", {"src/retry.py": "def retry(send, limit):\n    send()\n"})
    repo.git("checkout", "-q", "-b", "amended")
    repo.commit("Fix logs\n\nGotcha: Flush the log before exiting. Its buffer is lost.")
    repo.queue()
    repo.commit("Fix logs", {}, "--amend")
    repo.queue()
    repo.git("checkout", "-q", "main")


def fill_queue(repo):
    """Candidates from a pull request, a correction and an agent's commit, and some that an agent has revised."""
    saved = repo.write(".git/comments.json", json.dumps(RULING))
    repo.brain("learn", "--pull-requests", "--from", str(saved))
    repo.brain("capture", stdin=json.dumps({"type": "user", "message": {"content": "No, we use bun here, not npm."}}))
    message = "Fix totals\n\nGotcha: Round each line first. The invoice shows them rounded."
    repo.commit(message)
    repo.queue()
    repo.hook("PostToolUse", "old", tool_name="Bash", tool_input={"command": f"git commit -m '{message}'"})
    kept, merged, idle = (
        repo.propose(f"Gotcha: {text}") for text in ("Locks leak.", "A crash keeps the mutex.", "Tests are slow.")
    )
    revisions = [{"id": kept, "title": "Release locks", "merge": [merged]}, {"id": idle, "dismiss": "No lesson."}]
    api.revise_for_agent(api.open_project(repo.root), revisions)


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    place, folder = Path(sys.argv[1]), Path(__file__).with_name(__version__)
    folder.mkdir()
    Clone(place).write(
        "home/.gitconfig", "[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main\n"
    )
    os.environ["HOME"] = str(place / "home")
    fill(Clone.create(place / "repo"))
    with tarfile.open(folder / "store.tar.gz", "w:gz") as archive:
        for name in ("home", "repo"):
            archive.add(place / name, name, filter=anonymous)
    shutil.copyfile(Path(__file__).parents[1] / "surface.txt", folder / "surface.txt")
    shutil.rmtree(place / "repo")
    os.environ["HOME"] = str(place / "moved/home")  # as the tests will meet it
    found = answers(unpacked(folder, place / "moved"), COMMANDS)
    held = {
        "time": (folder / "store.tar.gz").stat().st_mtime,
        "entries": found["list --status all"]["entries"],
        "candidates": found["review"]["candidates"],
    }
    (folder / "held.json").write_text(json.dumps(held, indent=1) + "\n")
    (folder / "json.txt").write_text("".join(f"{line}\n" for line in sorted(key_paths(found))))
