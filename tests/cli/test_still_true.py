"""When a commit undoes an entry, it is served with a warning, and review asks whether it is still true."""

import io
from dataclasses import replace

import pytest
from rich.console import Console
from sandbox import POOL, TIMES
from test_reviewer import review_in_a_terminal, screen_after

from brain import api
from brain.mcp import candidates as for_agent
from brain.review import conflicts
from brain.tui.app import Browser
from brain.views.card import card
from brain.views.reviewer import Reviewer

BEFORE = """\
def spawn(pool, worker):
    log.info("starting", worker.name)
    child = os.fork()
    return register(child, worker)
"""
FIXED = BEFORE.replace("    child =", "    pool.close_all_sockets(wait=True)\n    child =")
REVERSAL = "Fork at once\n\nDecision: Keep the pool open when forking. Its children now reconnect by themselves."
FILE = "src/pool.py"


class Story:
    """A repository with no hook, whose one entry comes from a fix."""

    def __init__(self, repo):
        self.repo = repo
        self.project = api.open_project(repo.root)
        repo.commit("Add", {FILE: BEFORE})
        repo.commit(f"Fix\n\n{POOL}", {FILE: FIXED})
        [self.lesson] = api.extract_commit(self.project).candidates
        self.id = self.lesson.id

    def approved(self):
        api.approve(self.project, [self.id])
        return self

    def undo(self, message=REVERSAL):
        return self.repo.commit(message, {FILE: BEFORE})

    @property
    def entry(self):
        return api.show(self.project, [self.id]).entries[0]

    @property
    def questions(self):
        return [one for one in api.review(self.project, explain=False).candidates if one.question]


@pytest.fixture
def story(repo):
    return Story(repo).approved()


def test_only_a_committed_undoing_warns_and_taking_it_back_clears_that(story):
    repo = story.repo
    assert story.id in repo.context("--session", "s", "--path", FILE)
    repo.write(FILE, BEFORE)
    assert story.entry.stale == ""
    commit = story.undo()
    assert story.entry.stale == f'commit {commit[:7]} ("Fork at once") removed its lines from {FILE}'
    assert api.stats(story.project).health.stale == [story.id]
    assert f"[{story.id}] may be out of date (commit {commit[:7]}" in repo.context("--session", "s")
    assert repo.context("--session", "s") == ""
    assert len(api.sweep(story.project).candidates) == 1
    assert api.approve(story.project, everything=True).entries == []

    repo.commit("Close it again", {FILE: FIXED})
    assert story.entry.stale == ""
    assert story.questions == []
    assert f"[{story.id}] is no longer in doubt" in repo.context("--session", "s")


def test_every_view_shows_the_commit_that_did_it(story):
    commit = story.undo()
    story.repo.commit("Log less", {FILE: BEFORE.replace("info", "debug")})
    [asked] = story.questions
    screen = io.StringIO()
    Console(file=screen, width=200).print(card(asked, "1/1"))
    listed = story.repo.brain("review", "--list").out
    for shown in (screen.getvalue(), listed, for_agent.with_evidence(story.project, [asked], [])):
        assert "still true?" in shown
        assert f"commit {commit[:10]}" in shown
        assert "children now reconnect" in shown
        assert "-    pool.close_all_sockets(wait=True)" in shown
    assert asked.to_json()["question"]["commit"] == commit
    assert api.evidence(story.project, asked).title == f"{commit[:7]} Fork at once"


def test_each_answer_ends_the_question_and_can_be_undone(story):
    story.undo()
    reviewer = Reviewer(story.project)
    files = story.repo.files(".brain")
    new = "Children reconnect, so closing is optional"
    answers = [
        (reviewer.confirm, "active", ["Close the pool before forking"]),
        (lambda shown: reviewer.revise(shown, replace(shown.entry, title=new)), "active", [new]),
        (reviewer.retire, "retired", []),
        (reviewer.replace_by_lesson, "superseded", ["Keep the pool open when forking"]),
    ]
    for answer, status, titles in answers:
        [asked] = story.questions
        assert answer(asked).done
        assert story.questions == []
        assert story.entry.status == status
        assert [(entry.title, entry.stale) for entry in api.list_entries(story.project).entries] == [
            (title, "") for title in titles
        ]
        reviewer.undo()
        assert story.repo.files(".brain") == files
    [lesson] = [one for one in api.review(story.project).candidates if not one.question]
    assert [(other.id, other.may_conflict) for other in lesson.look_alikes] == [(story.id, True)]


def test_one_key_answers_all_the_questions_of_a_commit(story):
    clock = "def stamp(event):\n    event.time = clock.now(zone=UTC).replace(microsecond=0)\n    return event\n"
    story.repo.commit(f"Stamp events\n\n{TIMES}", {"src/clock.py": clock})
    api.approve(story.project, [one.id for one in api.extract_commit(story.project).candidates])
    reviewer = Reviewer(story.project)
    reviewer.read(explain=False)
    story.repo.git("rm", "-q", FILE, "src/clock.py")
    story.repo.git("commit", "-qm", "Remove the server")
    files = story.repo.files(".brain")

    reviewer.refresh()  # which notices the commit
    first, second = reviewer.sitting.in_view
    assert reviewer.also_in_doubt(first) == [second]
    with pytest.raises(api.BrainError, match="Answer each on its card"):
        reviewer.confirm_all(first)
    assert reviewer.retire_all(first).done == "Retired 2 entries; u undoes."
    reviewer.refresh()
    assert reviewer.sitting.in_view == api.list_entries(story.project).entries == []
    reviewer.undo()
    reviewer.refresh()
    assert [one.id for one in reviewer.sitting.in_view] == [first.id, second.id]
    assert story.repo.files(".brain") == files


def test_one_key_answers_in_a_terminal(story):
    story.undo()
    story.repo.propose(TIMES)  # so that the review goes on after an answer
    retired, back, confirmed, _ = review_in_a_terminal(story.repo, "n", "u", "y")
    assert retired.startswith('Retired "Close the pool before forking"; u undoes.')
    assert "[y] still true [e] reword [r] replace [n] retire [d] don't ask" in back
    assert confirmed.startswith("Confirmed")
    assert (story.entry.status, story.entry.stale) == ("active", "")


@pytest.mark.anyio
async def test_one_key_answers_in_the_browser(story):
    story.undo()
    async with Browser(story.repo.root).run_test(size=(140, 40)) as pilot:
        assert "y still true e reword r replace n retire" in await screen_after(pilot)
        await screen_after(pilot, "n")
        assert story.entry.status == "retired"
        await screen_after(pilot, "u")
        await screen_after(pilot, "r")
    assert story.entry.status == "superseded"


def test_answers_need_no_terminal_and_still_true_holds_for_teammates(story):
    repo = story.repo
    commit = story.undo()
    repo.brain("supersede", story.id, "--commit", commit)
    assert story.entry.status == "superseded"
    repo.brain("undo")
    assert "states no lesson" in repo.brain("supersede", story.id, "--commit", "HEAD~2", code=1).err
    repo.brain("confirm", story.id, "--body", "It is safer.")
    repo.commit_all()
    repo.commit("Log less", {FILE: BEFORE.replace("info", "debug")})
    assert story.questions == []
    [theirs] = api.list_entries(api.open_project(repo.clone("theirs").root)).entries
    assert (theirs.body, theirs.stale) == ("It is safer.", "")


@pytest.mark.parametrize("ruled_out", [False, True])
def test_an_entry_that_is_still_true_stays_on_guard(repo, ruled_out):
    good, bad = (BEFORE, FIXED) if ruled_out else (FIXED, BEFORE)
    repo.commit("Add", {FILE: bad})
    fields = {"paths": [FILE], "source": {"commit": repo.commit("Mend", {FILE: good})}}
    if ruled_out:
        repo.entry("pool", "Close all sockets of the pool", "It is slow.", "decision", state="rejected", **fields)
    else:
        repo.entry("pool", "Close the pool before forking", "A child inherits its sockets.", "gotcha", **fields)
    repo.commit_all()
    project = api.open_project(repo.root)
    said = "what it rules out is still in" if ruled_out else "its fix is missing from"

    for _ in range(2):
        repo.write(FILE, bad)
        assert [one.entry.id for one in api.check(project).undone] == ["pool"]
        commit = repo.commit_all("Slip")
        assert commit[:7] in api.list_entries(project).entries[0].stale
        assert api.confirm(project, ["pool"]).warnings == [f"pool holds, but {said} {FILE}."]
        repo.git("commit", "-qa", "--amend", "-m", "Slip, under another hash")
        assert api.list_entries(project).entries[0].stale == ""
        assert api.sweep(project).candidates == []
        repo.commit("Mend again", {FILE: good})


def test_a_question_follows_an_amended_commit_and_goes_with_a_reset(story):
    fix = story.repo.head
    story.repo.commit_all("Update memory")
    commit = story.undo("Fork at once")
    api.extract_commit(story.project)
    listed = story.repo.brain("review", "--list").out
    assert f"from commit {fix[:10]}" in listed
    assert f"was undone by commit {commit[:7]}" in listed
    assert "a person's approval means: no, retire it" in listed

    story.repo.git("commit", "-q", "--amend", "-m", "Fork sooner")
    [asked] = story.questions
    assert asked.question.commit == story.repo.head
    assert api.approve(story.project, [asked.id]).warnings == [f"{story.id} holds, but its fix is missing from {FILE}."]
    api.undo(story.project)
    api.extract_commit(story.project)
    story.repo.git("reset", "-q", "--hard", "HEAD~1")
    assert story.questions == []


@pytest.mark.parametrize("captured", [False, True])
def test_taking_an_answer_back_keeps_the_count_of_cards(story, captured):
    story.undo()
    if captured:
        api.extract_commit(story.project)
    reviewer = Reviewer(story.project)
    sitting = reviewer.sitting
    sitting.update(api.review(story.project).candidates)
    count = len(sitting.order)
    reviewer.replace_by_lesson(story.questions[0])
    reviewer.undo()
    sitting.update(api.review(story.project).candidates)
    assert len(sitting.order) == len(sitting.in_view) == count

    [asked] = story.questions
    assert reviewer.dismiss([asked.id]).done == (
        'Dismissed the question about "Close the pool before forking", which stays in memory; u undoes.'
    )


def test_the_card_of_what_is_ruled_out_says_so():
    entry = api.Entry(title="Cache reads", kind="decision", state="rejected")
    asked = api.Candidate(entry=entry, quote="", origin="sweep", reason="", confidence=1, question=api.Question())
    screen = io.StringIO()
    Console(file=screen, width=80).print(card(asked, "1/1"))
    assert "still true? ruled out" in screen.getvalue()
    assert "Ruled out: Cache reads" in screen.getvalue()


def test_confirm_follows_code_that_has_moved(story):
    story.repo.git("rm", "-q", FILE)
    story.repo.commit("Rework", {"src/launcher.py": FILLER + FIXED.replace("spawn", "go")})
    assert api.confirm(story.project, [story.id]).warnings == []
    assert story.entry.paths == ["src/launcher.py"]
    story.repo.write("src/launcher.py", FILLER + BEFORE.replace("spawn", "go"))
    assert [one.entry.id for one in api.check(story.project).undone] == [story.id]


def test_a_function_that_is_rewritten_around_the_fix_or_moved_raises_no_question(story):
    steps = "".join(f"    stage{n} = prepare_{n}(options[{n}], limit={n * 7})\n" for n in range(12))
    rewritten = FIXED.replace("    return", f"{steps}    return")
    story.repo.commit("Add stages", {FILE: rewritten})
    assert story.entry.stale == ""
    story.repo.commit("Split", {FILE: "", "src/launch.py": rewritten.replace("spawn", "launch"), "src/b.py": "1"})
    assert story.questions == []
    [following] = api.sweep(story.project).candidates
    assert following.question is None
    assert following.entry.paths == ["src/launch.py"]


REWORKED = """\
class Launcher:
    def start(self, worker):
        # Sockets are closed first, or the child would inherit the pool's.
        self.pool.close(sockets=ALL, wait=self.waits)
        log.info("starting %s", worker.name)
        return self.register(worker, child=os.fork())
"""
FILLER = "".join(f"LIMIT_{n} = {n * 7}\n" for n in range(40))  # so that git sees no rename


@pytest.mark.parametrize("code", [FIXED, REWORKED])
def test_an_entry_is_served_where_its_lines_or_its_words_arrive(story, code):
    story.repo.git("rm", "-q", FILE)
    story.repo.commit("Rework", {"src/launcher.py": FILLER + code.replace("spawn", "go"), "NEWS.md": POOL})
    assert story.questions == []
    assert story.entry.stale == ""
    assert story.id in story.repo.context("--path", "src/launcher.py")
    [following] = api.sweep(story.project).candidates
    assert following.reason == f"its code in {FILE} is now in src/launcher.py"
    api.approve(story.project, [following.id])
    assert story.entry.paths == ["src/launcher.py"]
    assert api.sweep(story.project).candidates == []


@pytest.mark.parametrize("code", [FIXED, REWORKED])
def test_code_does_not_move_into_a_test(story, code):
    story.repo.git("rm", "-q", FILE)
    story.repo.commit("Drop the pool", {"tests/test_launcher.py": FILLER + code.replace("spawn", "go")})
    assert [one.entry.id for one in story.questions] == [story.id]
    assert story.entry.stale


def test_a_card_says_that_the_code_is_nowhere_and_shows_what_bears_on_it(story):
    story.repo.commit("Grow", {FILE: FILLER + FIXED + FILLER.lower()})
    story.repo.git("mv", FILE, "src/old.py")
    story.repo.commit("Rename", {})
    story.repo.git("rm", "-q", "src/old.py")
    history = " ".join(f"Release {n} had its own troubles with the scheduler." for n in range(30))
    message = (
        f"Use threads\n\n{history} Nothing forks, so the pool stays.\n\nDecision: Name threads by job. Logs need it."
    )
    commit = story.repo.commit(message, {"src/threads.py": "run(worker)\n", "NEWS.md": POOL})
    [asked] = story.questions
    assert asked.reason.endswith("is gone, and its code was not found in another file")
    assert asked.question.commit == commit
    assert "Nothing forks, so the pool stays." in asked.question.message
    assert "-    pool.close_all_sockets(wait=True)" in asked.question.hunk
    assert asked.question.lesson == ""


def test_a_mechanical_commit_raises_a_question_only_by_what_the_entry_speaks_of(repo):
    def files(call, last=""):
        return {f"src/m{n}.py": f"def run{n}(self):\n    {call}.start_job(number={n}){last}\n" for n in range(10)}

    repo.commit("Add", {FILE: BEFORE, **files("super(Base, self)")})
    fixed = BEFORE.replace("os.fork()", "super(Base, self).pool.closed().fork()")
    repo.commit(f"Fix\n\n{POOL}", {FILE: fixed})
    project = api.open_project(repo.root)
    api.approve(project, [one.id for one in api.extract_commit(project).candidates])
    repo.commit("Upgrade", {FILE: fixed.replace("Base, self", ""), **files("super()")})
    assert api.list_entries(project).entries[0].stale == ""
    commit = repo.commit("Tidy", {FILE: BEFORE, **files("super()", ".done")})
    assert commit[:7] in api.list_entries(project).entries[0].stale


def test_lines_that_come_back_and_go_again_are_judged_afresh(story):
    story.repo.commit("Move", {FILE: BEFORE, "src/b.py": FIXED.replace("spawn", "go")})
    assert story.entry.stale == ""
    story.repo.commit("Move back", {FILE: FIXED, "src/b.py": ""})
    commit = story.undo()
    assert commit[:7] in story.entry.stale


def test_a_fix_that_is_written_another_way_raises_no_question(story):
    story.repo.commit("Respell", {FILE: FIXED.replace("pool.close_all_sockets(wait=True)", "close_sockets(of=pool)")})
    assert story.entry.stale == ""
    assert story.questions == []


def test_a_fix_that_gives_way_to_something_else_is_asked_about(story):
    message = "Share them\n\nTrust: A Reviewer <a@example.com>"
    commit = story.repo.commit(message, {FILE: FIXED.replace("pool.close_all_sockets(wait=True)", "share(worker)")})
    [asked] = story.questions
    assert asked.reason == f'commit {commit[:7]} ("Share them") rewrote its lines in {FILE}'
    assert asked.question.message == "Share them"


@pytest.mark.parametrize("instead", ["", "    share(worker)\n"])
def test_a_lesson_that_a_later_commit_overturned_is_not_offered_as_sound(repo, instead):
    story = Story(repo)
    later = BEFORE.replace("register", "enrol").replace("    child =", f"{instead}    child =")
    commit = repo.commit("Fork at once", {FILE: later})
    [waiting] = api.review(story.project).candidates
    assert f"a later commit has overturned it: commit {commit[:7]}" in waiting.concerns[0].detail
    assert api.approve(story.project, everything=True).entries == []

    other = api.open_project(repo.clone("other").root)
    api.init(other)
    learned = api.learn(other)
    assert learned.candidates == []
    assert commit[:7] in learned.passed_over[0].reason

    repo.commit("Close it again", {FILE: FIXED})
    assert api.review(story.project).candidates[0].outdated is None


@pytest.mark.parametrize(
    ("first", "second", "conflict"),
    [
        ("Store all times in UTC", "Never store times in UTC", True),
        ("Use pnpm, not npm", "Use npm to install packages", True),
        ("Use tabs to indent", "Use spaces to indent", True),
        ("Enable retries for uploads", "Disable retries for uploads", True),
        ("Use httpx instead of requests", "Always use requests", True),
        ("Store times in UTC", "Never store times in local time", False),
        ("Never log tokens", "Log request ids", False),
        ("Run the tests", "Don't run the tests in parallel", False),
        ("Use pnpm, not npm", "Publish the client to npm", False),
        ("Never commit secrets", "Do not commit secrets", False),
    ],
)
def test_a_conflict_needs_one_rule_to_forbid_what_the_other_asks_for(first, second, conflict):
    assert conflicts.between(api.Entry(title=first), api.Entry(title=second)) is conflict


def test_opposite_rules_in_two_files_of_one_commit_are_both_marked(repo):
    rules = {"AGENTS.md": "- Don't mock the database in tests.\n", "CLAUDE.md": "- Mock the database in tests.\n"}
    repo.commit("Add rules", rules)
    project = api.open_project(repo.root)
    api.init(project)
    api.import_rules(project)
    first, second = api.review(project).candidates
    for candidate in (first, second):
        assert "it may contradict" in candidate.concerns[0].detail
        assert candidate.stated is None


def test_lint_names_opposite_rules_on_different_files(repo):
    repo.entry("a", "Retry failed uploads", paths=["src/a.py"])
    repo.entry("b", "Never retry failed uploads", paths=["lib/b.py"])
    repo.entry("c", "Never log failed passwords", paths=["src/a.py"])
    found = [one.message for one in api.lint(api.open_project(repo.root)).findings if one.rule == "opposite"]
    assert found == ["it may contradict a (Retry failed uploads)"]


def test_a_lesson_that_uses_a_term_does_not_contradict_it(repo):
    repo.entry("warm", "warm read", "A read whose index is up to date.", "term")
    repo.propose("Gotcha: A warm read never imports typer, because that doubles its time.")
    [candidate] = api.review(api.open_project(repo.root)).candidates
    assert candidate.look_alikes == []
    assert candidate.safe
