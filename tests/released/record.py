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
from test_released import answers, key_paths, unpacked

from brain import __version__

CODE = "class Pool:\n    def close(self):\n        return self.sockets.clear()\n"


def fill(repo):
    repo.commit("Start", {"src/pool.py": "SIZE = 1\n", "AGENTS.md": "- Never edit generated files by hand.\n"})
    repo.brain("setup", "--agent", "claude", "--import")
    repo.stop_worker()
    repo.commit(f"Fix replies\n\n{POOL} Call `Pool.close` first.", {"src/pool.py": CODE})
    repo.brain("approve", "--all")
    old = repo.made("add", "Store local times", "--kind", "decision", "--label", "ADR-1", "--tag", "time")
    repo.brain("approve", repo.propose(TIMES), "--supersedes", old)
    repo.brain("add", "No prints", "--kind", "convention", "--forbid", "print", "--label", "RULE")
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
    found = answers(unpacked(folder, place / "moved"))
    held = {
        "time": (folder / "store.tar.gz").stat().st_mtime,
        "entries": found["list --status all"]["entries"],
        "candidates": found["review"]["candidates"],
    }
    (folder / "held.json").write_text(json.dumps(held, indent=1) + "\n")
    (folder / "json.txt").write_text("".join(f"{line}\n" for line in sorted(key_paths(found))))
