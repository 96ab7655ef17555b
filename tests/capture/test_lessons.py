"""Which commit messages teach something, and how their candidates read."""

import pytest
from samples import CHOICE, QUIRK
from sandbox import POOL, titles

from brain.capture.commits import lessons


def test_a_trap_is_titled_by_its_lesson_and_keeps_only_its_prose():
    [lesson] = lessons.read(QUIRK).lessons
    assert lesson.kind == "gotcha"
    assert lesson.title == "macOS limits the path of a Unix socket to 104 bytes"
    assert "exceeds that, so `bind` fails with a misleading EINVAL that never shows" in lesson.body
    for noise in ("Summary", "AF_UNIX", "FAIL:", "laptop", "Tests pass", "#4", "Signed"):
        assert noise not in lesson.body


def test_a_decision_keeps_the_rejected_alternative():
    [lesson] = lessons.read(CHOICE).lessons
    assert lesson.kind == "decision"
    assert lesson.title == "Keep the job queue in SQLite"
    assert "rather than Redis" in lesson.body


def test_the_point_of_a_long_message_is_kept_in_500_characters():
    filler = "".join(f"Move the helper number {n} to the new module and update its callers. " for n in range(9))
    point = "The kernel silently drops the signal when the thread is exiting, so the waiter would hang forever."
    [lesson] = lessons.read(f"Rework shutdown\n\n{filler}\n\n{point} This cannot be detected.\n\n{filler}").lessons
    assert "silently drops the signal" in f"{lesson.title} {lesson.body}"
    assert len(f"{lesson.title} {lesson.body}") <= 500


@pytest.mark.parametrize(
    "message",
    [
        "Add the export command\n\n" + "".join(f"- Add {name} output and update its docs\n" for name in "ABCDEFGHIJKL"),
        "Release 2.4.0\n\nThis release adds the new dashboard, updates the translations and bumps dependencies.",
        "Update the docs because they were out of date",
        "wip, because I am going home and want it saved",
        "Add a dark theme because users asked for it in the survey",
        "fixup! Keep the queue\n\nThis is needed because the first try missed a caller.",
        "更新文档\n\n修改了安装说明，添加了新的示例，整理了目录结构，更新了版本号。",
    ],
)
def test_what_only_says_what_changed_is_passed_over(message):
    reading = lessons.read(message)
    assert reading.lessons == []
    assert reading.passed_over


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("Bump the timeout, otherwise the slow runners are killed halfway", "slow runners"),
        ("Don't use floats for money, they round the wrong way", "round"),
        ("Retry uploads because S3 returns 503 under load", "503 under load"),
        ("修复连接池\n\n因为子进程会继承打开的套接字，\n所以必须在派生之前关闭连接池。", "套接字，所以必须"),
        ("プールを閉じる\n\n子プロセスがソケットを継承するため、フォークの前に閉じる。", "継承するため"),
        ("풀 닫기\n\n자식 프로세스가 소켓을 상속하기 때문에 포크 전에 닫아야 한다.", "때문에"),
        ("Pool schließen\n\nDer Pool wird vorher geschlossen, weil das Kind sonst die Sockets erbt.", "weil das Kind"),
        ("Закрывать пул\n\nПул закрывается заранее, потому что потомок наследует сокеты.", "потому что"),
        ("Cerrar el pool\n\nSe cierra antes porque el proceso hijo hereda los sockets.", "porque"),
    ],
)
def test_a_plainly_stated_reason_in_any_language(message, kept):
    [lesson] = lessons.read(message).lessons
    assert kept in f"{lesson.title} {lesson.body}"


def test_a_squashed_pull_request_may_teach_several_things():
    squashed = f"Prepare for the Mac (#9)\n\n* {QUIRK.partition('## Test')[0]}\n* Fix a typo\n\n* {CHOICE}"
    assert [lesson.kind for lesson in lessons.read(squashed).lessons] == ["gotcha", "decision"]


def test_short_lessons_of_a_squashed_pull_request_stay_apart():
    first = "* Retry uploads\n\nThey are retried because S3 returns 503 under load."
    second = "* Store times in UTC\n\nWe do so because daylight saving repeats an hour."
    assert len(lessons.read(f"Harden (#9)\n\n{first}\n\n{second}").lessons) == 2


def test_explain_says_why_for_each_commit(repo):
    repo.commit(CHOICE)
    repo.commit("Tidy")
    repo.commit(QUIRK, None, "--author=renovate[bot] <bot@example.org>")
    said = repo.brain("extract-commit", "HEAD~3..HEAD", "--explain", "--dry-run").out
    for why in ("explains a choice (confidence 0.", "Tidy\n    its message says what changed", "a bot wrote it"):
        assert why in said


CODE = """\
# WHY: Sleep before the first retry,
# because the lock outlives its process by a tick.
# TODO: measure it
sleep(0.1)
size = 4  # DECISION: four workers saturate the disk
label = "# GOTCHA: only a string"
/* Gotcha: the callback may run twice. */
"""


def test_marked_comments(hooked):
    hooked.commit("Tidy", {"src/retry.py": CODE, "docs/style.md": "# WHY: an example of a comment\n"})
    why, decision, gotcha = hooked.queue()
    assert why["title"] == "Sleep before the first retry, because the lock outlives its process by a tick"
    assert why["source"] == {"commit": hooked.head, "file": "src/retry.py", "lines": "1-2"}
    assert why["paths"] == ["src/retry.py"]
    assert decision["title"] == "four workers saturate the disk"
    assert gotcha["kind"] == "gotcha"
    assert why["safe"] is True

    hooked.commit(
        "Move", {"src/retry.py": "x = 1\n" * 30, "src/other.py": "def f():\n    " + CODE.replace("\n", "\n    ")}
    )
    assert hooked.json("extract-commit", "--dry-run")["candidates"] == []


@pytest.mark.parametrize(
    "code",
    [
        'def f():\n    """Wait.\n\n    WHY: the lock outlives its\n    process by a tick.\n    Then go on.\n    """\n',
        '"""WHY: the lock outlives its process by a tick."""\n',
        "// GOTCHA(db): the lock outlives its process by a tick\n",
        "{# WHY: the lock outlives its process by a tick #}\n",
        "(* WHY: the lock outlives its process by a tick *)\n",
    ],
)
def test_other_comment_syntaxes(repo, code):
    repo.commit("Tidy", {"src/wait.x": code, "a.yml": "x:\n  why: it is a key in this file\n"})
    assert titles(repo.json("extract-commit")["candidates"]) == ["the lock outlives its process by a tick"]


def test_a_workarounds_comment_must_explain_it(repo):
    explained = "// Work around Safari, which ignores the header when\n// the response comes from a service worker.\n"
    repo.commit(
        "Tidy",
        {"a.js": explained, "b.js": "// workaround for #12\n", "vendor/c.js": explained.replace("Safari", "Edge")},
    )
    assert [candidate["paths"] for candidate in repo.json("extract-commit")["candidates"]] == [["a.js"]]


def test_the_same_lesson_from_two_sources_is_one_candidate(repo):
    commit = repo.commit(POOL)
    repo.brain("extract-commit")
    repo.brain("capture", "gotcha: close a pool before forking; the forked child inherits its sockets")
    [candidate] = repo.queue()
    assert candidate["source"] == {"commit": commit}
    assert candidate["evidence"] == [{"via": "capture"}]
    repo.propose("Convention: Keep the size < 4")
    repo.propose("Convention: Keep the size > 4")
    assert len(repo.queue()) == 3


@pytest.mark.parametrize("by_hash", [True, False])
def test_a_revert_teaches_and_proposes_retiring(hooked, by_hash):
    tried = hooked.commit(CHOICE)
    [entry] = hooked.json("approve", "--all")["entries"]
    named = f"This reverts commit {tried}.\n\n" if by_hash else ""
    hooked.commit(f'Revert "Keep the job queue in SQLite"\n\n{named}Its lock does not work on NFS, so jobs ran twice.')
    retire, lesson = sorted(hooked.queue(), key=lambda candidate: candidate["action"], reverse=True)
    assert retire["action"] == "retire"
    assert retire["target_id"] == entry["id"]
    assert retire["safe"] is False
    assert lesson["body"] == "Its lock does not work on NFS, so jobs ran twice."
    hooked.brain("approve", "--all")
    assert hooked.listed() == ["Keep the job queue in SQLite"]
    assert hooked.listed("--status", "retired") == [entry["title"]]


def test_a_revert_withdraws_what_still_waits(hooked):
    hooked.commit(POOL)
    hooked.git("revert", "--no-edit", "HEAD")
    assert hooked.queue() == []
    assert titles(hooked.json("extract-commit", "HEAD~2..HEAD")["candidates"]) == []


@pytest.mark.parametrize("decided", [True, False])
def test_reverting_a_revert_offers_the_lesson_again(hooked, decided):
    hooked.commit(POOL)
    for _ in range(2):
        if decided:
            hooked.brain("approve", "--all")
        hooked.git("revert", "--no-edit", "HEAD")
    hooked.brain("approve", "--all")
    assert hooked.listed() == ["Close the pool before forking"]


def test_status_shows_the_approval_rate_by_source(hooked):
    hooked.commit("Gotcha: first trap\nGotcha: second pitfall")
    hooked.brain("approve", hooked.queue()[0]["id"])
    hooked.brain("dismiss", "--all")
    hooked.brain("approve", hooked.propose(POOL))
    assert "approved     1 of 1 from captures, 1 of 2 from commits" in hooked.brain("status").out


def test_a_coding_agents_account_is_not_passed_over_as_a_bot(repo):
    repo.commit(CHOICE, None, "--author=copilot-swe-agent[bot] <bot@example.org>")
    assert titles(repo.json("extract-commit")["candidates"]) == ["Keep the job queue in SQLite"]


@pytest.mark.parametrize(
    ("author", "subject", "is_read"),
    [
        ("our-factory[bot]", "fix: keep the job queue in SQLite", True),
        ("github-actions[bot]", "feat(jobs): keep the queue in SQLite", True),
        ("our-factory[bot]", "fix(deps): update the job queue", False),
        ("our-factory[bot]", "Version Packages", False),
        ("renovate[bot]", "fix: keep the job queue in SQLite", False),
    ],
)
def test_an_agent_under_a_teams_own_bot_account_is_known_by_its_work(repo, author, subject, is_read):
    repo.commit(f"{subject}\n{CHOICE.partition(chr(10))[2]}", None, f"--author={author} <bot@example.org>")
    assert bool(repo.json("extract-commit")["candidates"]) == is_read


def test_a_follow_up_in_a_squash_is_no_second_lesson():
    again = CHOICE.replace("Keep the job queue", "After review, still keep the queue").replace("typical", "usual")
    assert len(lessons.read(f"Add the queue (#9)\n\n* {CHOICE}\n* {again}").lessons) == 1
