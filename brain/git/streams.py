"""Git's output as it comes, for history and diffs of any size.

GitPython's `Repo` cannot open sha256 or reftable repositories, so this uses its command runner alone.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from brain.git.process import OUR_VARIABLES, GitFailed, command
from brain.git.repo import Repo

# The user's configuration must not change what we parse, nor name a program for git to run.
PLAIN = ("--no-color", "--no-ext-diff", "--no-textconv", "--no-notes", "--encoding=UTF-8", "--no-relative")


@contextmanager
def stream(repo: Repo, *args: str, stdin: str = "") -> Iterator[IO[bytes]]:
    """Git's output as it comes. Leaving before its end stops git."""
    from git.cmd import Git  # it takes longer to import than most commands take to run

    # A larger file counts as binary, so that git does not load it to compare it.
    # A warning about each file's line ends would fill the pipe that we read last, and git would wait for ever.
    argv = command(["-c", "core.bigFileThreshold=20m", "-c", "core.safecrlf=false", *args])
    # GitPython cannot unset what a hook's environment says about the repository, so we overrule it.
    variables = OUR_VARIABLES | {
        "GIT_DIR": str(repo.git_dir),
        "GIT_WORK_TREE": str(repo.root),
        "GIT_COMMON_DIR": str(repo.common_dir),
        "GIT_OBJECT_DIRECTORY": str(repo.common_dir / "objects"),
    }
    # `-G` loads each file whole, however large it is. With this limit git fails rather than exhausting memory.
    if any(arg.startswith("-G") for arg in args):
        variables["GIT_ALLOC_LIMIT"] = "64m"
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode())
        given.seek(0)
        running: Any = Git(repo.root).execute(argv, istream=given, as_process=True, env=variables)
        process = running.proc
        try:
            yield process.stdout
            if not process.stdout.read(1):
                error = process.stderr.read().decode(errors="replace").strip()
                if process.wait():
                    name = next(arg for arg in args if not arg.startswith("-"))
                    raise GitFailed(f"`git {name}` failed: {error}")
        finally:
            process.kill()
            process.wait()
