"""A candidate holds whole sentences, and nothing that a tool or a template wrote."""

import pytest
from samples import CHOICE, QUIRK

from brain import api
from brain.capture.commits import first_release, lessons
from brain.capture.prose import boilerplate, markers, statements, tables

TRAP = "The kernel silently drops the signal when the thread is exiting, so the waiter would hang forever."


def said(body):
    return [sentence.text for sentence in statements.of(body)]


@pytest.mark.parametrize(
    "trailers",
    [
        "Run-TryBot: Test <test@example.org>\ngopls-CI: kokoro <ci@example.org>",
        "Differential Revision: D123456\n\nPulled By: test",
        "R=test\nCC=list",
        "Confidence: high\nScope-risk: narrow\nAgent-Checkpoint: 4f2a the first of three runs",
        "Test Plan: ran it twice\nand then once more",
        "Made with Some Tool",
    ],
)
def test_unknown_trailers_are_left_out(trailers):
    assert said(f"{TRAP}\n\n{trailers}") == [TRAP]


@pytest.mark.parametrize("line", ["Trade-off: slower start", "Constraint: the vendor's driver cannot be reloaded"])
def test_a_field_that_says_something_is_kept(line):
    assert said(f"{TRAP}\n\n{line}") == [TRAP, line]


@pytest.mark.parametrize(
    "heading",
    ["## Summary ", "##Summary\n", "* ## Summary\n\n", "Summary: ", "**Why:** ", "WHY\n", "What I saw\n---\n"],
)
def test_headings_are_left_out(heading):
    assert said(heading + TRAP) == [TRAP]


def test_the_last_word_of_a_wrapped_sentence_is_no_heading():
    assert said("The lock is held for as long as the list\nchanges") == [
        "The lock is held for as long as the list changes"
    ]


def test_a_short_line_of_code_stays_in_its_sentence():
    body = "Names broke the parser, such as:\n\n    a..b\n\nwhich raised an error."
    assert said(body) == ["Names broke the parser, such as `a..b` which raised an error."]


def test_the_halves_around_a_long_block_are_finished_or_dropped():
    block = "\n\n```\na..b\nc..d\n```\n\n"
    body = f"Names broke the parser, such as:{block}which raised an error. It looked like{block}"
    assert said(body) == ["Names broke the parser"]


def test_a_list_is_joined_to_the_sentence_that_it_completes():
    body = "The alert is sent if:\n\n- both sides offer it, and\n- nothing overlaps."
    assert said(body) == ["The alert is sent if: both sides offer it, and nothing overlaps."]


def test_bold_marks_go_but_globs_stay():
    assert said("**Never** match `**` or src/** here.") == ["Never match `**` or src/** here."]


def test_short_chinese_lines_are_statements():
    assert said("原因：\n子进程继承了套接字\n必须先关闭连接池") == ["子进程继承了套接字。", "必须先关闭连接池。"]


@pytest.mark.parametrize("start", ["Merge commit from fork\n\n", "Merge commit from fork\n\n* ", "## Summary\n\n"])
def test_a_tools_subject_gives_way_to_the_body(start):
    assert boilerplate.split(f"{start}Escape the host header\n\n{TRAP}")[0] == "Escape the host header"


def test_a_line_that_only_wrapping_starts_like_a_marker_is_none():
    text = "Fix a leak\n\nIt came with the commit that was titled (MINOR: map and\npattern: split the index) last May."
    assert markers.find(text) == []


def test_a_marker_in_lower_case_after_a_sentence_counts():
    text = "Fix a leak\n\nThe list was freed twice whenever the file was loaded again.\npattern: free it in one place"
    assert [marker.text for marker in markers.find(text)] == ["free it in one place"]


def test_a_fixed_bug_says_so_and_what_to_do_now(repo):
    filler = "".join(f"The helper number {n} would also hang, because it waits on that thread. " for n in range(9))
    repo.commit(f"fix: join the thread before signalling it\n\n{TRAP} {filler}")
    [candidate] = repo.json("extract-commit")["candidates"]
    assert candidate["state"] == "fixed"
    assert "join the thread before signalling it" in f"{candidate['title']} {candidate['body']}"


def test_other_languages_are_scored():
    trap = "修复连接池\n\n子进程会继承打开的套接字，导致静默读到对方的响应。必须在派生前关闭，否则会死锁。"
    aside = "调整按钮\n\n因为按钮太小，所以调大了一些。"
    assert lessons.read(trap).lessons[0].confidence > lessons.read(aside).lessons[0].confidence


def test_each_part_of_a_squash_has_its_own_paths(repo):
    files = {"src/net.py": "bind(short_socket_path())\n", "src/jobs.py": "queue = sqlite3.connect(name)\n"}
    repo.commit(f"Prepare for the Mac (#9)\n\n* {QUIRK.partition('## Test')[0]}\n* {CHOICE}", files)
    found = {one["kind"]: one["paths"] for one in repo.json("extract-commit")["candidates"]}
    assert found == {"gotcha": ["src/net.py"], "decision": ["src/jobs.py"]}


def test_an_abbreviation_ends_no_sentence():
    assert said("Wir nutzen z. B. bei Preisen keinen Cache.") == ["Wir nutzen z.B. bei Preisen keinen Cache."]


@pytest.mark.parametrize("block", ["```\nwith lock:\n\n    read()\n```", "- connect: 5 s\n- read: 30 s"])
def test_a_marker_takes_the_block_that_it_announces(block):
    [lesson] = lessons.read(f"Tidy\n\nConvention: Every client does this:\n\n{block}\n\nThe rest is routine.").lessons
    assert lesson.body == block


@pytest.mark.parametrize(
    "body",
    ["<!-- For example:\nDecision: Use X, because Y is slow.\n-->", "Gotcha: none", "Gotcha: None.\nRejected: none"],
)
def test_a_templates_example_or_placeholder_is_no_marker(body):
    assert lessons.read(f"Tidy\n\n{body}").lessons == []


def test_a_captured_marker_has_its_block_once(repo):
    repo.propose("Convention: Every client sets these:\n\n- connect: 5 s\n- read: 30 s")
    assert repo.queue()[0]["body"] == "- connect: 5 s\n- read: 30 s"


def test_a_squashs_housekeeping_is_left_out_of_the_body_but_not_the_quote():
    steps = ["fix: wake the waiter", TRAP, "* fixup", "* Add 3 tests", "* Apply suggestions from code review"]
    [lesson] = lessons.read("fix: wake the waiter (#12)\n\n* " + "\n\n".join(steps)).lessons
    assert "silently drops the signal" in lesson.title + lesson.body
    assert "fixup" in lesson.quote
    for noise in ("fixup", "tests", "suggestions"):
        assert noise not in lesson.body
    assert (lesson.title + lesson.body).count("wake the waiter") == 1


def test_a_word_that_was_wrapped_at_its_hyphen_is_whole():
    [lesson] = lessons.read("Lock\n\nGotcha: The pre-\nand post-commit hooks share a read-\nonly lock.").lessons
    assert lesson.title == "The pre- and post-commit hooks share a read-only lock"
    assert "read- only" in lesson.quote


def test_a_removed_footnote_leaves_no_half_sentence():
    [lesson] = lessons.read(f"Wake the waiter\n\n{TRAP} This breaks the build as shown in [1].").lessons
    assert "This breaks the build." in lesson.body


TABLE = """\
name      old time/op  new time/op  delta
Wake-4    146µs ± 2%   144µs ± 1%   -1.46%
Signal-4  162µs ± 1%   160µs ± 1%   -1.15%"""


def test_a_benchmarks_table_is_left_out_and_a_dismissal_of_it_holds(repo, monkeypatch):
    repo.commit(f"Wake the waiter\n\n{TRAP}\n\n{TABLE}", {"src/wait.c": "int woken;\n"})
    project = api.open_project(repo.root)
    [now] = api.extract_commit(project, dry_run=True).candidates
    assert "146" not in now.entry.text + now.quote

    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(tables, "is_flattened", lambda _: False)
        earlier_release.setattr(first_release, "quotes", lambda *_: [])
        [former] = api.extract_commit(project).candidates
    assert "146" in former.entry.body
    api.dismiss(project, [former.id])
    monkeypatch.setattr(first_release, "quotes", lambda *_: [])  # which may have cut the same words
    api.extract_commit(project)
    assert api.review(project).candidates == []


def test_a_sentence_that_cites_figures_is_no_table():
    assert not tables.is_flattened("The largest index is 353 (in 9 bits, so max is 511).")
    assert not tables.is_flattened("Start-up: before 27ms, after 25ms, compiled 16ms.")


@pytest.mark.parametrize(
    "opening",
    [
        "Wake the waiter before the thread ex… (#12)\n\n…its for good",
        "Wake the waiter before the thread … (#12)\n\n…exits for good",
        "Wake the waiter before the thread…\n\n… exits for good",
        "fix: Wake the waiter before the thread ex… (#12)\n\n* fix: Wake the waiter before the thread exits for good",
    ],
)
def test_a_subject_that_github_cut_short_is_whole(opening):
    [lesson] = lessons.read(f"{opening}\n\n{TRAP}").lessons
    text = f"{lesson.title} {lesson.body}"
    assert "Wake the waiter before the thread exits for good" in text
    assert "…" not in text
    assert text.count("for good") == 1


@pytest.mark.parametrize(
    "opening",
    [
        "Wake the waiter of the pool's last worker before its thread\nexits for good.",
        "Wake the waiter of the\npool's last worker before its thread exits for good",
        "Wake the waiter of the pool's last worker before its thread exits for good:",
    ],
)
def test_a_subject_that_runs_on_is_whole(opening):
    [lesson] = lessons.read(f"{opening}\n\n{TRAP}").lessons
    text = f"{lesson.title}.\n{lesson.body}"
    assert "Wake the waiter of the pool's last worker before its thread exits for good." in text
    assert text.count("for good") == 1


def test_a_title_does_not_lean_on_the_subject_that_it_replaces():
    trap = "Its socket is silently closed when the parent forks, so every later write fails with EPIPE on macOS."
    [lesson] = lessons.read(f"Reopen the log shipper after a fork\n\n{trap} This cannot be detected.").lessons
    assert lesson.title == "Reopen the log shipper after a fork"
    assert trap in lesson.body
