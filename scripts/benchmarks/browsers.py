"""How soon the terminal browser and the web page show a made-up memory of 5,000 entries, and answer a key."""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import pexpect
from made_up_memory import Memory
from playwright.sync_api import Page, sync_playwright
from timed_clone import BRAIN

SIZE = 5_000
RUNS = 5
_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def terminal(memory: Memory) -> dict[str, float]:
    start = time.perf_counter()
    child = pexpect.spawn(BRAIN, ["tui"], cwd=memory.root, env=memory.env | {"TERM": "xterm"}, dimensions=(40, 140))
    child.delaybeforesend = None
    child.expect(f"{SIZE} entries")
    times = {"open": time.perf_counter() - start}
    for name, keys, seen in (("next row", "\x1b[B", r"gotcha .. e\d+"), ("search", "/value", r"\d+ match")):
        while child.expect([r"(?s).+", pexpect.TIMEOUT], timeout=1) == 0:  # until the screen is at rest
            pass
        start = time.perf_counter()
        child.send(keys)
        child.expect(seen)
        times[name] = time.perf_counter() - start
    child.close(force=True)
    return times


def web(memory: Memory, page: Page) -> dict[str, float]:
    """The browser is running already, as a user's is."""
    start = time.perf_counter()
    argv = [BRAIN, "web", "--format", "json"]
    with subprocess.Popen(argv, cwd=memory.root, env=memory.env, stdout=subprocess.PIPE) as server:
        assert server.stdout
        page.goto(json.loads(server.stdout.readline())["url"])
        page.wait_for_selector("#graph[data-drawn]")
        times = {"open": time.perf_counter() - start}
        page.wait_for_selector("body[data-loaded]")
        times["stale marks and map"] = time.perf_counter() - start
        for name, key in (("zoom", "+"), ("next row", "j"), ("focus", "/"), ("search", "v")):
            start = time.perf_counter()
            page.keyboard.press(key)
            page.evaluate(_NEXT_FRAME)
            times[name] = time.perf_counter() - start
        server.terminate()
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        made = Memory(Path(folder, "repo"), SIZE)
        print("first index build, s:", round(made.run(BRAIN, "list", "--limit", "1")[0], 2))
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = chromium.new_page(viewport={"width": 1440, "height": 860})
        for label, runs in (
            ("tui", [terminal(made) for _ in range(RUNS)]),
            ("web", [web(made, tab) for _ in range(RUNS)]),
        ):
            print(label, "s:", {name: round(statistics.median(run[name] for run in runs), 2) for name in runs[0]})
