"""Time and memory of `brain learn --pull-requests --from` on 1,000 made-up pull requests, with their commits."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

COUNT = 1_000
FILES = 400
WORDS = "cache socket parser worker index lock buffer session token queue header thread config archive".split()
BODIES = (
    "",
    "",
    "Move the {0} helpers next to the {1}, and update their callers and tests.",
    "- Add a {0} option\n- Update the {1} docs\n- Rename the {2} flag",
    "The {0} silently drops writes when the {1} is closed first, so a retry would hang forever. This cannot be "
    "detected from the {2}, because Windows reports success. Flush the {0} before closing anything, and keep the "
    "order in one place so that it cannot drift again.",
)
THREADS = 4  # on each, with an answer
URL = "https://github.com/example/shop/pull"
REMARKS = (
    "Could this {0} be named after the {1}?",
    "Nit: the {0} has a typo. 🙂",
    "Never share the {0} between a {1} and a {2}, because closing one closes both. Use `copy_{0}` instead.",
    "Why does the {0} wait for the {1} here? I expected the {2} to do that, as it does elsewhere.",
)


def make(repo: Path, commits: int) -> None:
    chance = random.Random(commits)
    stream = bytearray()
    for number in range(commits):
        words = chance.sample(WORDS, 3)
        message = f"Rework {words[0]} {number}\n\n{chance.choice(BODIES).format(*words)}\n".encode()
        code = "".join(f"{words[1]}_setting_{line} = {number}\n" for line in range(20)).encode()
        file = chance.randrange(FILES)
        stream += b"commit refs/heads/main\ncommitter Test <test@example.org> %d +0000\n" % (1_600_000_000 + number)
        stream += b"data %d\n%s\nM 644 inline src/%d/%d.py\n" % (len(message), message, file % 20, file)
        stream += b"data %d\n%s\n" % (len(code), code)
    subprocess.run(["git", "init", "-q", "-b", "main", repo], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo, input=bytes(stream), check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=repo, check=True)


def objects(hashes: list[str]) -> Iterator[dict[str, Any]]:
    """Each pull request as `gh pr list` gives it, then its comments at the size that REST gives them."""
    chance = random.Random(0)
    for number, commit in enumerate(hashes, 1):
        words = chance.sample(WORDS, 3)
        body = f"## Why\n{chance.choice(BODIES[2:]).format(*words)}\n\n## Checklist\n- [x] I ran the tests\n"
        own = {"number": number, "url": f"{URL}/{number}", "title": f"Rework {words[0]} {number}", "body": body}
        yield own | {"state": "MERGED", "author": {"login": "author"}, "mergeCommit": {"oid": commit}}
        for first in range(number * 100, number * 100 + THREADS * 2, 2):
            file = chance.randrange(FILES)
            remark = chance.choice(REMARKS).format(*chance.sample(WORDS, 3))
            for id_, by, text in ((first, "reviewer", remark), (first + 1, "author", "Done, thanks.")):
                yield {
                    "id": id_,
                    "in_reply_to_id": first if id_ != first else None,
                    "html_url": f"{URL}/{number}#discussion_r{id_}",
                    "user": {"login": by, "type": "User"} | {f"{word}_url": URL * 2 for word in WORDS},
                    "author_association": "MEMBER",
                    "path": f"src/{file % 20}/{file}.py",
                    "diff_hunk": "@@ -1,40 +1,40 @@\n" + f"+{words[1]}_setting = compute({number})\n" * 40,
                    "body": text,
                }


def main() -> None:
    with tempfile.TemporaryDirectory() as base:
        repo, file = Path(base, "repo"), Path(base, "saved.json")
        make(repo, COUNT)
        hashes = subprocess.check_output(["git", "rev-list", "HEAD"], cwd=repo, text=True).split()
        with file.open("w", encoding="utf-8") as stream:
            stream.writelines(json.dumps(one, ensure_ascii=False) + "\n" for one in objects(hashes))
        env = {"HOME": base, "PATH": os.environ["PATH"]}
        brain = [sys.executable, "-P", "-m", "brain"]
        subprocess.run([*brain, "init"], cwd=repo, env=env, check=True, capture_output=True)
        start = time.perf_counter()
        command = [*brain, "learn", "--pull-requests", "--from", str(file)]
        process = subprocess.Popen(command, cwd=repo, env=env, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("learn failed")
        took = f"{time.perf_counter() - start:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU)"
        print(f"{COUNT} pull requests in {file.stat().st_size / 1e6:.0f} MB: {took}, {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
