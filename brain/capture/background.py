"""Starting the background worker. Commands that only read import this module, so it must stay quick to import."""

from typing import TYPE_CHECKING

from brain.store.places import Places

if TYPE_CHECKING:
    from subprocess import Popen


def wake_worker(places: Places, *args: str) -> "Popen[bytes]":
    """Start the worker: on the noted commits, on a transcript's path, or on one of the jobs that `worker` names."""
    import subprocess
    import sys

    from brain.git.process import environment

    null = subprocess.DEVNULL
    argv = [sys.executable, "-E", "-P", "-m", "brain.worker", *args]
    # The worker must outlive the terminal. These flags do that on Windows, and `start_new_session` does elsewhere.
    apart = getattr(subprocess, "DETACHED_PROCESS", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(
        argv,
        cwd=places.repo.root,
        env=environment(),
        stdin=null,
        stdout=null,
        stderr=null,
        start_new_session=True,
        creationflags=apart,
    )
