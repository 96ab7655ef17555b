"""Kills `setup`, `uninstall` or `snapshot restore` at every third step, on copies of the current repository.

`KILL_EVERY=1` tries every step.

A step is the moment before a file is put in place, linked or removed, or a folder removed. After each kill, `doctor`
must name the command unless nothing or everything was done, and the user's own hooks must still be reached. Running
the command again must leave the very files that one whole run does.
"""

import json
import os
import signal
import sys
from itertools import count
from pathlib import Path

from killing import on_a_copy, run

from brain import api
from brain.store import unfinished

# Git's own files, and those of ours whose bytes differ from run to run. The queue is compared by what it holds.
NOT_COMPARED = (".git/objects/", ".git/index", ".git/brain/snapshots/2", "/brain/projects/")
CACHES = (".db", ".lock", ".db-journal", "reminder", "parsed-settings.json")


def die_at(step):
    steps = count(1)

    def before(real):
        def call(*args, **options):
            matters = not str(args[0]).endswith((".tmp", ".lock")) or real.__name__ == "replace"
            if matters and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return real(*args, **options)

        return call

    for name in ("replace", "rename", "unlink", "symlink", "rmdir"):
        setattr(os, name, before(getattr(os, name)))


def files():
    found = {}
    for path in Path().rglob("*"):
        name = path.as_posix()
        if any(part in name for part in NOT_COMPARED) or name.endswith(CACHES):
            continue
        if path.is_symlink():
            found[name] = os.readlink(path)
        elif path.is_file():
            found[name] = (path.read_bytes(), os.access(path, os.X_OK))
    return found


def outcome():
    """The files and the queue, then the files as `uninstall` leaves them."""
    left = files()
    waiting = [candidate.id for candidate in api.review(api.open_project(), explain=False).candidates]
    run(["uninstall"])
    return left | {"the queue": waiting} | {f"{name}, uninstalled": data for name, data in files().items()}


def differing(one, other):
    return sorted(name for name in one | other if one.get(name) != other.get(name))


def killed_at(step, argv, before, after):
    """None once the command has fewer steps; else what is wrong."""
    theirs = [hook for hook in Path(".git/hooks").glob("post-*") if b"# brain" not in hook.read_bytes()]
    theirs = [hook.with_suffix("") for hook in theirs]  # git runs it under this name, itself or through ours
    if not (child := os.fork()):
        die_at(step)
        os._exit(run(argv))
    if os.waitpid(child, 0)[1] != signal.SIGKILL:
        return None
    faults = [f"the user's {hook.name} is gone" for hook in theirs if not hook.exists()]
    now = {name: data for name, data in files().items() if not name.startswith(".git/brain/") or ".tmp" not in name}
    faults += [f"{name} is left" for name in now if name.endswith(".tmp")]
    project = api.open_project()
    if step % 9 == 4:  # `doctor` starts a process, so the other steps ask what it asks
        named = [check.detail for check in api.doctor(project).checks if not check.ok]
    else:
        named = unfinished.commands(project.places)
    is_whole = now == before or all(after.get(name) == data for name, data in now.items())
    if not is_whole and not any(f"brain {argv[0]}" in detail for detail in named):
        faults.append("doctor does not name it")
    if run(argv):
        faults.append("running it again failed")
    faults += [f"{name} is not as after one whole run" for name in differing(outcome(), after)]
    return [f"step {step}: {fault}" for fault in faults]


if __name__ == "__main__":
    words = sys.argv[1:]
    first, last = on_a_copy(files), on_a_copy(lambda: (run(words), outcome())[1])
    faults = []
    for kills, number in enumerate(count(1, int(os.environ.get("KILL_EVERY", 3)))):  # noqa: B007
        if (found := on_a_copy(lambda: killed_at(number, words, first, last))) is None:  # noqa: B023
            break
        faults += found
    print(json.dumps({"kills": kills, "faults": faults}))
