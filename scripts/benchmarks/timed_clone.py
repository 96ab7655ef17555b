"""A scratch clone in which the benchmarks beside this file run whole processes, and time them."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BRAIN = str(Path(sys.executable).with_name("brain"))


class TimedClone:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.env = {"HOME": str(root.parent), "PATH": os.environ["PATH"]}
        self.watching = False  # for memory, which would disturb the timing

    def run(self, *argv: str, stdin: str = "") -> tuple[float, float]:
        """Seconds and megabytes."""
        with tempfile.TemporaryFile() as given:
            given.write(stdin.encode())
            given.seek(0)
            start, null = time.perf_counter(), subprocess.DEVNULL
            process = subprocess.Popen(argv, cwd=self.root, env=self.env, stdin=given, stdout=null, stderr=null)
            peak = 0
            while argv[0] == BRAIN and process.poll() is None and self.watching:
                peak = max(peak, _resident(process.pid))
            if process.wait():
                sys.exit(f"{argv} failed")
            return time.perf_counter() - start, peak / 1024

    def hook(self, event: str, **fields: object) -> tuple[float, float]:
        given = {"hook_event_name": event, "session_id": os.urandom(4).hex(), "cwd": str(self.root)} | fields
        return self.run(BRAIN, "hook", "claude", stdin=json.dumps(given))


def _resident(pid: int) -> int:
    """Its peak so far, in kilobytes. What `wait4` reports would include this process, from before the `exec`."""
    time.sleep(0.002)
    text = Path(f"/proc/{pid}/status").read_text()
    return int(text.partition("VmHWM:")[2].split()[0]) if "VmHWM:" in text else 0
