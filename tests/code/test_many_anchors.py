"""The short cuts that checking many entries takes give the same answers as checking each alone."""

from itertools import combinations

import pytest

from brain import api
from brain.code import parsing
from brain.code.whereabouts import prints_in
from brain.model.words import last_part
from brain.recall import bulk_vetting
from brain.store import stamps

SOURCE = b'''\
"""An example:

def shown():
    pass
def also_shown():
"""
def first():
    def inner():
        pass

@cached(
    size=1,
)
async def second(
    a,
):
    return """
def quoted():
"""
def third(): pass
def fourth(): pass
class Pool:
    def open(self):
        class Socket: pass
    @overload
    def close(self): ...
    def close(self):
        pass  # the end
    def flush(self): pass
    @property
    def size(self): pass
    def last(self): pass
if WINDOWS:
    def spawn(): pass
    def kill(): pass
else:
    def spawn(): pass'''


@pytest.mark.parametrize("source", [SOURCE, SOURCE.replace(b"\n", b"\r\n"), SOURCE + b"\ndef broken(:\n"])
def test_parsing_for_some_names_finds_what_a_whole_parse_does(source):
    whole = parsing.symbols("a.py", source)
    for names in combinations(sorted({"shown", "quoted", *(last_part(symbol.name) for symbol in whole)}), 2):
        found = parsing.symbols_called("a.py", source, frozenset(names))
        expected = [symbol for symbol in whole if last_part(symbol.name) in names]
        assert [symbol for symbol in found if last_part(symbol.name) in names] == expected


def test_a_list_parses_each_file_once_and_can_use_the_workers_answers(repo, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)
    paths = [f"src/module{n}.py" for n in range(6)]
    repo.commit("Add", dict.fromkeys(paths, SOURCE))
    for name in ("first", "Pool.close", "spawn"):
        for number, path in enumerate(paths):
            anchors = {f"{path}::{name}": prints_in(path, SOURCE, name.__eq__)[name]}
            repo.entry(f"{last_part(name)}{number}", "Mind it", paths=[path], symbols=[name], anchors=anchors)
    rewritten = SOURCE.replace(
        b"def inner():", b"for worker in registry.workers(alive=True) or await_all(map(stop, x)):"
    )
    repo.commit("Rewrite one", {paths[0]: rewritten})
    parsed, read = [], parsing._read
    monkeypatch.setattr(parsing, "_read", lambda *args: parsed.append(args[1]) or read(*args))

    def warnings():
        return {entry["id"]: entry["stale"] for entry in repo.json("list")["entries"] if entry["stale"]}

    alone = warnings()
    assert list(alone) == ["first0"]
    assert parsed == paths

    for from_files in (False, True):
        repo.brain("reindex")
        api.vet_entries(api.open_project(repo.root), from_files=from_files)
        parsed.clear()
        assert warnings() == alone
        assert parsed == []

    workers, wake = {}, bulk_vetting.wake_worker
    monkeypatch.setattr(bulk_vetting, "wake_worker", lambda places, job: workers.setdefault(job, wake(places, job)))
    monkeypatch.setattr(bulk_vetting, "_COLD", 1)
    monkeypatch.setattr(bulk_vetting, "_WORTH_SHARING", 1)
    for lost in ("anchors.db", "index.db"):
        (repo.root / ".git/brain" / lost).unlink()
        assert warnings() == alone
    assert list(workers) == ["--vet", "--vet-files"]
    assert all(worker.returncode is not None for worker in workers.values())
