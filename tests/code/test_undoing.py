"""A change that undoes a lesson is named, and one that moves, reformats, renames or builds on it is not."""

import pytest

from brain import api
from brain.code import marks, undoing
from brain.code.change import Change
from brain.code.undoing import Undoing
from brain.code.whereabouts import Whereabouts
from brain.git import versions
from brain.model.entry import Entry

PATH = "src/Pool.kt"
BEFORE = """\
fun close(pool: Pool) {
    val sockets = pool.sockets()
    sockets.forEach { it.shutdown(BOTH) }
    pool.registry.release(pool.name)
}

fun open(address: Address) {
    connect(address, retries = 3)
    if (attempts < limit) schedule(address)
}
"""
COMMENT = "    // A forked child shares these sockets with its parent.\n"
GUARD = '    if (pool.isForked && sockets.isEmpty()) {\n        log.warn("already closed", pool.name)\n    }\n'
FIXED = (
    BEFORE.replace("    sockets.forEach", COMMENT + GUARD + "    sockets.forEach")
    .replace("retries = 3", "retries = 3, timeout = DEADLINE")
    .replace("attempts < limit", "attempts <= limit")
)
RELEASE = "    pool.registry.release(pool.name)\n"
APPROACH = (
    "val cache = SharedCache(size = 64)\ncache.warm(pool.addresses(), eagerly = true)\npool.attach(cache, owner)\n"
)

# Each is what the file becomes, and what is found.
CHANGES = {
    "all of it put back": (BEFORE, (3, "removed")),
    "the guard taken out": (FIXED.replace(GUARD, ""), (4, "removed")),
    "half of its condition taken out": (FIXED.replace("pool.isForked && ", ""), (4, "removed")),
    "the guard commented out": (FIXED.replace(GUARD, "//" + GUARD.replace("\n ", "\n// ")), (4, "removed")),
    **{
        f"the guard between {start} and {end}": (FIXED.replace(GUARD, f"{start}\n{GUARD}{end}\n"), (4, "removed"))
        for start, end in [("/*", "*/"), ("#if 0", "#endif"), ('"""', '"""'), ("<!--", "-->"), ("=begin", "=end")]
    },
    "the guard in a comment that opens on its line": (FIXED.replace(GUARD, f"/* {GUARD[:-1]} */\n"), (4, "removed")),
    "comments around the guard": (FIXED.replace(GUARD, f'/*\nWhy\n*/\n{GUARD}"""\nMore\n"""\n'), None),
    "a copy of the guard in a comment": (FIXED.replace(RELEASE, f"{RELEASE}/*\n{GUARD}*/\n"), None),
    "strings around the guard": (FIXED.replace(GUARD, f'a = """\nx\n"""\n{GUARD}b = """\ny\n"""\n'), None),
    "one argument taken out": (FIXED.replace(", timeout = DEADLINE", ""), (12, "put back")),
    "one operator put back": (FIXED.replace("<=", "<"), (13, "put back")),
    "moved": (FIXED.replace(GUARD, "").replace(RELEASE, RELEASE + GUARD), None),
    "made a function": (FIXED.replace(GUARD, "    warnIfClosed()\n") + f"fun warnIfClosed() {{\n{GUARD}}}\n", None),
    "reformatted": (FIXED.replace(", ", ",\n\t").replace('"', "'").replace("\n", "\r\n"), None),
    "renamed": (FIXED.replace("sockets", "links").replace("DEADLINE", "PATIENCE"), None),
    "built on": (
        FIXED.replace("pool.isForked", "pool.isOpen && pool.isForked").replace(GUARD[-6:], "return }\n"),
        None,
    ),
    "its comment dropped": (FIXED.replace(COMMENT, ""), None),
    "a neighbour deleted": (FIXED.replace("    val sockets = pool.sockets()\n", ""), None),
    "its whole function deleted": (FIXED[FIXED.index("fun open") :], None),
    "its file deleted": ("", None),
}


@pytest.fixture
def where(plain):
    with Whereabouts(api.open_project(plain.root).places) as found:
        yield found


def entry_of(clone, where, before, after, **fields):
    """An entry from a commit that changes the file so."""
    clone.commit("Before", {PATH: before})
    clone.commit("After", {PATH: after})
    hunks = marks.of({PATH: versions.of(where.repo, where.repo.head(), PATH, PATH)}, 40, 16)[PATH]
    return Entry(title="A lesson", paths=[PATH], imprint={PATH: marks.encode(hunks)}, **{"kind": "gotcha"} | fields)


def change(files):
    return Change({path: (before.encode(), after.encode()) for path, (before, after) in files.items()})


def test_only_changes_that_take_a_fix_away_undo_it(plain, where):
    entry = entry_of(plain, where, BEFORE, FIXED)

    found = {name: undoing.by(where, entry, change({PATH: (FIXED, text)})) for name, (text, _) in CHANGES.items()}

    assert {name: one and one[1:] for name, one in found.items()} == {name: want for name, (_, want) in CHANGES.items()}
    to_another_file = {PATH: (FIXED, FIXED.replace(GUARD, "")), "src/Guard.kt": ("", GUARD)}
    assert undoing.by(where, entry, change(to_another_file)) is None
    assert undoing.by(where, entry, change({PATH: (BEFORE, BEFORE + "fun more() = 1\n")})) is None  # undone already


def test_a_guard_that_a_fix_wrote_twice_counts_in_both_places_but_a_later_copy_does_not(plain, where):
    def guarded(*numbers):
        body = "    val sockets = pool.sockets()\n{}" + RELEASE + "\n" * 10
        return "".join(f"fun close{n}() {{\n{body.format(GUARD if n in numbers else '')}}}\n" for n in range(3))

    taken_out = change({PATH: (guarded(0, 1), guarded(0))})

    assert undoing.by(where, entry_of(plain, where, guarded(), guarded(0, 1)), taken_out)
    assert undoing.by(where, entry_of(plain, where, guarded(), guarded(0)), taken_out) is None


def test_lines_that_move_up_past_a_fix_leave_it_standing(plain, where):
    start, step, end = "val sent = spaces.nth(number)\n", "sent.lost = true\n", "spaces.clean(all)\n"
    guard = GUARD.replace("pool.isForked && sockets.isEmpty()", "done") + "    notify(pool.owner, sent, number)\n"
    entry = entry_of(plain, where, start + step + end, start + guard + step + end)

    assert undoing.by(where, entry, change({PATH: (start + guard + step + end, start + step + guard + end)})) is None


def test_tidying_up_what_is_left_of_a_decision_undoes_nothing(plain, where):
    unused = "val started = clock.now().toSeconds()\n"
    decided = BEFORE.replace(RELEASE, GUARD + APPROACH + RELEASE).replace("    connect(", unused + "    connect(")
    tidied = change({PATH: (BEFORE.replace("    connect(", unused + "    connect("), BEFORE)})

    assert undoing.by(where, entry_of(plain, where, BEFORE, decided, kind="decision"), tidied) is None
    assert undoing.by(where, entry_of(plain, where, BEFORE, decided), tidied)


def test_an_entry_stands_undone_once_its_file_is_as_it_was(plain, where):
    entry = entry_of(plain, where, BEFORE, FIXED)
    assert undoing.today(where, entry) is None

    plain.commit("Simplify", {PATH: BEFORE})

    assert undoing.today(where, entry) == Undoing(PATH, 2, "put back")
    assert undoing.by(where, entry, Change.between(where.repo, "HEAD^", "HEAD")) == Undoing(PATH, 3, "removed")


def test_a_fix_of_nothing_but_quotes_can_be_undone(plain, where):
    before, after = "cd build\nrm -r $folder\n", 'cd build\nrm -r "$folder"\n'
    entry = entry_of(plain, where, before, after)

    assert undoing.by(where, entry, change({PATH: (after, before)})) == Undoing(PATH, 2, "put back")
    assert undoing.by(where, entry, change({PATH: (after, after.replace("$folder", "${folder}"))})) is None


def test_mending_an_open_bug_undoes_nothing(plain, where):
    entry = entry_of(plain, where, BEFORE, FIXED, state="open")

    assert undoing.by(where, entry, change({PATH: (FIXED, BEFORE)})) is None


def test_a_reverted_approach_is_known_in_any_file(plain, where):
    tried = BEFORE.replace(RELEASE, COMMENT + APPROACH + RELEASE)
    entry = entry_of(plain, where, tried, BEFORE, kind="decision", state="rejected")

    def found(files):
        return undoing.by(where, entry, change(files))

    assert found({PATH: (BEFORE, tried)}) == Undoing(PATH, 4, "came back")
    assert found({"Other.kt": ("", f"package other\n{APPROACH}")}) == Undoing("Other.kt", 2, "came back")
    assert found({"Other.kt": ("", APPROACH.partition("\n")[0])}) is None  # one line of it
    assert found({"Old.kt": (APPROACH, ""), "New.kt": ("", APPROACH)}) is None  # it was there already


def test_a_reverted_approach_is_known_by_its_own_names_and_not_by_its_scaffolding(plain, where):
    def get(body):
        return f"package store\n\nfunc (s *Store) Get(key string) string {{\n{body}}}\n"

    direct, lookup = "return s.db.Read(key)\n", "if v, ok := s.cache.Lookup(key); ok {\nreturn v\n}\n"
    read = "v := s.db.Read(key)\n{}\nreturn v\n"
    cached = lookup + read.format("s.cache.Remember(key, v, time.Hour)")
    entry = entry_of(
        plain, where, get(cached), get(direct), kind="decision", state="rejected", body="Cached reads age."
    )

    def found(body):
        return undoing.by(where, entry, change({PATH: (get(direct), get(body))}))

    assert found(read.format("log.Print(v)")) is None
    assert found("if v, ok := s.fixed[key]; ok {\nreturn v\n}\n" + direct) is None
    assert found(f"// {lookup.splitlines()[0]}\n{direct}") is None
    assert found(lookup + direct) == Undoing(PATH, 4, "came back")
    assert found(read.format("s.cache.Remember(key, v, time.Minute)")) == Undoing(PATH, 4, "came back")


@pytest.mark.parametrize(
    ("fix", "unrelated", "related"),
    [
        ("    pool.close()\n", '    log("go")\n', ["    pool.shutdown(wait=True)\n", "    close_all()\n"]),
        (", timeout=5", ", headers=H", [", timeout=LIMIT", ", deadline=5", ", **with_timeout()"]),
    ],
)
def test_unrelated_code_in_the_place_of_a_fix_removes_it(plain, where, fix, unrelated, related):
    fixed = 'def work(pool, url):\n    log("forking")\n    pool.close()\n    return session.get(url, timeout=5)\n'
    entry = entry_of(plain, where, fixed.replace(fix, ""), fixed, body="Without a timeout it hangs.")

    def found(new, more=""):
        return undoing.by(where, entry, change({PATH: (fixed, fixed.replace(fix, new)), "b.py": ("", more)}))

    assert found(unrelated).how == "replaced"
    assert found(unrelated, more=fix) is None
    assert [new for new in related if found(new)] == []


def test_check_says_what_it_did_where_no_entry_has_a_check(repo):
    repo.commit_all()
    assert repo.brain("check").out == "There is no change to check.\n"
    repo.write("src/new.py", "x = 1\n")
    assert repo.brain("check").out == "No entry is undone in 1 changed file, and none has a check.\n"


def test_deleting_a_function_that_the_fix_has_no_need_of_undoes_nothing(plain, where):
    def how(before, fixed, later, without):
        entry = entry_of(plain, where, before, fixed)
        found = undoing.by(where, entry, change({PATH: (later, later.replace(without, ""))}))
        return found and found.how

    older = "fun canFetch(state: State) {\n    return state.scopes.contains(PROFILE)\n}\n\n"
    mended = "fun canFetch(state: State) {\n    val found = availability(state, strictly = true)\n"
    mended += "    return found == Availability.PRESENT || found.isUnknown\n}\n\n"
    assert how(older + BEFORE, mended + BEFORE, mended + BEFORE, mended) is None

    helper = f"private fun warnIfClosed(pool: Pool) {{\n{GUARD}}}\n\n"
    calling = BEFORE.replace(RELEASE, f"{RELEASE}    warnIfClosed(pool)\n")
    assert how(BEFORE, helper + calling, helper + BEFORE, helper) is None
    assert how(BEFORE, helper + calling, helper + calling, helper) == "removed"

    override = helper.replace("private", "override")
    assert how(BEFORE, override + BEFORE, override + BEFORE, override) == "removed"
