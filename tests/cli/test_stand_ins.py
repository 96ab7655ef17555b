"""The standard modules whose import a command puts off."""

import sys

PROGRAM = """
import sys
from brain import stand_ins

stand_ins.load_standard_modules()
print(sorted({"inspect", "copy", "urllib.parse"} & sys.modules.keys()))

from dataclasses import asdict, dataclass
from pathlib import Path

@dataclass
class Pool:
    sizes: list

print(Pool.__doc__, asdict(Pool([{1}])), Path("a b").absolute().as_uri().rpartition("/")[2])

import copy, inspect, urllib.parse

print({type(module).__name__ for module in (copy, inspect, urllib.parse)})
"""


def test_each_works_once_it_is_needed(plain):
    lines = plain.run(sys.executable, "-P", "-c", PROGRAM).out.splitlines()
    assert "'urllib.parse'" not in lines[0]
    assert lines[1:] == ["Pool(sizes: list) {'sizes': [{1}]} a%20b", "{'module'}"]
