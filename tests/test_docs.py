"""The manual says what the product does."""

import re
import sys

from sandbox import CHECKOUT

from brain.cli.app import GROUPS
from brain.model.settings import SETTINGS

PAGES = {page: page.read_text(encoding="utf-8") for page in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]}


def test_the_readmes_loop_is_real_output(plain):
    plain.write("src/pool.py", "SIZE = 2\n")
    session = re.search(r"(?s)```console\n(.*?)```", PAGES[CHECKOUT / "README.md"])[1]
    for step in re.split(r"(?m)^\$ ", session)[1:]:
        command, _, shown = step.partition("\n")
        printed = plain.run("sh", "-c", command).text.replace(plain.head[:10], "9fceb02d0a")
        assert not shown or printed == shown


def test_the_library_example_runs(plain):
    example = re.search(r"(?s)```python\n(.*?)```", PAGES[CHECKOUT / "docs/library.md"])[1]
    assert "close the pool" in plain.run(sys.executable, "-c", example.replace("path/to/repo", ".")).out


def test_every_command_and_setting_is_documented():
    manual = "".join(PAGES.values())
    assert [name for commands in GROUPS.values() for name in commands if f"brain {name}" not in manual] == []
    assert [name for name in SETTINGS if f"| `{name}` |" not in PAGES[CHECKOUT / "docs/configuration.md"]] == []


def test_links_lead_somewhere():
    links = [(page, link) for page, text in PAGES.items() for link in re.findall(r"\]\((?!https:)([^)#]+)", text)]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
