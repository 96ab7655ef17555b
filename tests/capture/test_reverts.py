"""What was tried and undone, and what a message rejects, is ruled out."""

import pytest
from samples import CHOICE
from sandbox import titles

from brain.capture.commits import lessons
from brain.capture.commits.ruled_out import RuledOut

TRIED = "Cache sessions in memory"
WHY = "Each worker had its own copy, so logins were lost."
BEFORE = "import database\n\n\ndef load(key):\n    return database.session(key)\n"
AFTER = (
    "import database\n\nSESSIONS_IN_MEMORY = {}\n\n\n"
    "def load(key):\n    return SESSIONS_IN_MEMORY.setdefault(key, database.session(key))\n"
)


def ruled_out(text):
    return [lesson for lesson in lessons.read(text).lessons if isinstance(lesson, RuledOut)]


def rejected(candidates):
    return titles([one for one in candidates if one["state"] == "rejected" and one["action"] == "add"])


def extracted(clone, revision="HEAD"):
    return clone.json("extract-commit", revision, "--dry-run")["candidates"]


def try_it(clone, message=TRIED, **more):
    clone.commit("Load sessions", {"src/sessions.py": BEFORE})
    return clone.commit(message, {"src/sessions.py": AFTER} | {f"src/{name}.py": text for name, text in more.items()})


def undo_it(clone, subject=f'Revert "{TRIED}"'):
    return clone.commit(f"{subject}\n\n{WHY}", {"src/sessions.py": BEFORE})


@pytest.mark.parametrize(
    "subject",
    [
        'Revert "{}" (#12)',
        'Revert "Revert "Revert "{}"""',
        'Revert "Reapply "{}""',
        "revert: feat(auth): {}",
        "auth: Reverting {}",
        "[auth] Back out {}",
        "Roll back {}",
        "Undo {}",
        "Revertir {}",
        "回滚：{}",
        "{} rückgängig gemacht",
    ],
)
def test_a_revert_is_known_however_it_is_worded(subject):
    [lesson] = ruled_out(f"{subject.format(TRIED)}\n\n{WHY}")
    assert lesson.title == TRIED
    assert lesson.body == WHY


@pytest.mark.parametrize(
    "text",
    [
        f"Roll back the transaction on error\n\n{WHY}",
        f"Undo a long batch in one step\n\n{WHY}",
        f"undo: keep the cursor\n\n{WHY}",
        f"feat(editor): undo shared pool removal\n\n{WHY}",
        f"Fix logins\n\nThe cache was reverted in 1a2b3c4d. {WHY}",
        f'Revert "Revert "{TRIED}""\n\n{WHY}',
        f'Reland "{TRIED}"\n\nThis reverts commit 1a2b3c4d. {WHY}',
    ],
)
def test_what_only_sounds_like_a_revert_rules_nothing_out(text):
    assert ruled_out(text) == []


@pytest.mark.parametrize(
    "body",
    [
        "This was merged by accident, before the security review.",
        f"Reverting for now. {WHY}",
        f"{WHY} Will re-land with a shared store.",
        "We are in a code freeze, so this waits for the storage team.",
        "The driver has been fixed, so the workaround is no longer needed.",
        "It broke the build.",
        "We need to wait for the backend PR to be merged first, because the endpoint does not exist yet.",
        "The schema migration has to land first, otherwise the column is missing.",
        "Wrong ticket, this belongs in the other repo.",
        "To reduce e2e test flakiness.",
        "2) < limit(peers)` never counts the members that were deleted.",
    ],
)
def test_a_revert_without_a_lasting_reason_gives_nothing(body):
    assert lessons.read(f'Revert "{TRIED}"\n\n{body}').lessons == []


def test_a_reason_may_share_a_sentence_with_the_hash():
    [lesson] = ruled_out(f'Revert "{TRIED}"\n\nThis reverts commit 1a2b3c4d, which loses logins between workers.')
    assert lesson.body == "It loses logins between workers."


def test_what_comes_back_is_not_what_is_ruled_out():
    [lesson] = ruled_out(f"Revert to database sessions\n\n{WHY}")
    assert lesson.title == "Moving away from database sessions"


def test_the_first_releases_quote_is_kept():
    [lesson] = ruled_out(f'Revert "{TRIED}"\n\n{WHY}')
    assert lesson.quote == f"{TRIED}\n{WHY}"


@pytest.mark.parametrize("says", ["Reverts shop/site#7", "This backs out {hash}.", ""])
def test_the_title_is_the_reverted_commits(repo, says):
    tried = try_it(repo, f"{TRIED} (#7)")
    repo.commit("Say what it is for", {"src/sessions.py": f"# Sessions.\n{AFTER}"})
    text = f"Read sessions from the database\n\n{says.format(hash=tried[:10])}\n\n{WHY}"
    repo.commit(text, {"src/sessions.py": f"# Sessions.\n{BEFORE}"})
    assert rejected(extracted(repo)) == [TRIED]
    assert rejected(repo.json("learn")["candidates"]) == [TRIED]


def test_a_partial_revert_retires_nothing(hooked):
    tried = try_it(hooked, f"{TRIED}\n\nGotcha: Tokens expire in UTC.", tokens="".join(f"a{n} = 1\n" for n in range(6)))
    hooked.brain("approve", "--all")
    hooked.commit(f"Fix logins\n\nThis reverts commit {tried}.\n\n{WHY}", {"src/sessions.py": BEFORE})
    assert hooked.waiting() == [f'Part of "{TRIED}"']


@pytest.mark.parametrize(
    ("subject", "code"), [("Speed up logins", AFTER), (f'Reland "{TRIED}"', f"{BEFORE}shared = Store()\n")]
)
def test_landing_again_withdraws_what_waits(hooked, subject, code):
    try_it(hooked)
    revert = undo_it(hooked)
    assert hooked.waiting() == [TRIED]
    hooked.commit(subject, {"src/sessions.py": code})
    assert hooked.waiting() == []
    assert extracted(hooked, revert) == []
    assert hooked.json("learn")["candidates"] == []


def test_landing_again_proposes_retiring_the_entry(hooked):
    try_it(hooked)
    undo_it(hooked)
    [entry] = hooked.json("approve", "--all")["entries"]
    hooked.commit("Speed up logins\n\nSticky routing means that no login is lost.", {"src/sessions.py": AFTER})
    assert rejected(hooked.queue()) == []
    assert [one["target_id"] for one in hooked.queue() if one["action"] == "retire"] == [entry["id"]]


def test_it_stays_valid_though_its_code_is_gone(repo):
    repo.commit(TRIED, {"src/memory.py": AFTER})
    repo.git("rm", "-q", "src/memory.py")
    repo.commit(f'Revert "{TRIED}"\n\n{WHY}', {})
    repo.brain("learn")
    repo.brain("approve", "--all")
    [entry] = repo.json("why", "src/memory.py")["entries"]
    assert entry["stale"] == ""
    assert repo.json("sweep")["candidates"] == []
    assert f"ruled out: {TRIED}" in repo.brain("conversation-start", "--task", "cache the sessions in memory").out


def test_learn_gives_it_the_name_that_its_file_has_today(repo):
    try_it(repo)
    undo_it(repo)
    repo.git("mv", "src/sessions.py", "src/logins.py")
    repo.commit("Rename", {})
    [candidate] = repo.json("learn")["candidates"]
    assert candidate["paths"] == ["src/logins.py"]
    repo.brain("approve", "--all")
    assert repo.json("sweep")["candidates"] == []


def test_the_first_releases_entries_are_ruled_out_too(repo):
    repo.commit(TRIED, {"src/memory.py": AFTER})
    repo.git("rm", "-q", "src/memory.py")
    repo.commit("Drop it", {})
    repo.write(".brain/gotchas/old.md", f"---\ntitle: 'Tried and undone: {TRIED}'\npaths: [src/memory.py]\n---\n")
    assert len(repo.json("preflight", "src/memory.py")["rejected"]) == 1


def test_learn_puts_a_revert_before_an_ordinary_lesson(repo):
    try_it(repo)
    undo_it(repo)
    repo.commit(CHOICE)
    assert titles(repo.json("learn", "--limit", "1")["candidates"]) == [TRIED]


@pytest.mark.parametrize("long_past", ["sessions", "prices"])
def test_learn_puts_a_long_past_revert_after_a_recent_one(repo, long_past):
    reasons = {"sessions": WHY, "prices": "Every server kept a different list, so customers were overcharged."}
    for name, reason in reasons.items():
        path, subject = f"src/{name}.py", f"Cache {name} in memory"
        date = ["--date=2001-02-03T04:05:06Z"] if name == long_past else []
        repo.commit(f"Load {name}", {path: BEFORE})
        repo.commit(subject, {path: AFTER})
        repo.commit(f'Revert "{subject}"\n\n{reason}', {path: BEFORE}, *date)
    repo.commit("Tidy up")
    _recent, last = rejected(repo.json("learn")["candidates"])
    assert last == f"Cache {long_past} in memory"


@pytest.mark.parametrize(
    "text",
    [
        "Rejected: Redis | it needs a second server",
        "Ruled-out: Redis | it needs a\n  second server\nConfidence: high",
        "Rejected: Redis (it needs a second server)",
        "We considered Redis, but it needs a second server.",
        "I tried Redis but it needs a second server.",
        "An alternative would be Redis. However, it needs a second server.",
        "Redis was considered, but it needs a second server.",
        "We evaluated Redis but it needs a second server.",
        "We looked at Redis, but it needs a second server.",
        "Why not Redis? It needs a second server.",
        "We decided against Redis because it needs a second server.",
        "We ruled out Redis because it needs a second server.",
        "## Alternatives considered\n\n- **Redis**: it needs a second server",
    ],
)
def test_a_rejected_alternative_is_ruled_out_once(text):
    found = lessons.read(f"Keep jobs in SQLite\n\n{text}").lessons
    [lesson] = [one for one in found if "second server" in one.title + one.body]
    assert isinstance(lesson, RuledOut)
    assert lesson.title == "Redis"
    assert lesson.body == "It needs a second server.\nRuled out in: Keep jobs in SQLite."


@pytest.mark.parametrize(
    "text",
    [
        "Rejected: Redis",
        "We looked at the logs, but they show no trace of the worker.",
        "Why not use a set? It makes each lookup quicker.",
        "I thought about adding a guide but let's keep putting guides on the release page.",
        "I tried to reproduce it, but the machine was too fast.",
        "We could also batch the writes, but that is for a later change.",
        "```\nRejected: job 4 | queue full\n```",
    ],
)
def test_no_verdict_rules_nothing_out(text):
    assert ruled_out(f"Keep jobs in SQLite\n\n{text}") == []


def test_a_marker_keeps_its_id_but_not_the_trailer_below_it():
    marker, alternative = lessons.read("Add jobs\n\nDecision: Use SQLite\nRejected: Redis | too heavy").lessons
    assert marker.title == "Use SQLite"
    assert marker.quote == "Use SQLite Rejected: Redis | too heavy"
    assert alternative.title == "Redis"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("We looked at SQS, but it cannot be used on-prem.", "SQS"),
        ("Why not Redis? It loses jobs on failover.", "Redis"),
        ("We decided against Celery because it has no Windows support.", "Celery"),
    ],
)
def test_a_brief_objection_is_enough(text, title):
    assert [lesson.title for lesson in ruled_out(f"Keep jobs in SQLite\n\n{text}")] == [title]


def test_a_program_that_waits_is_a_lasting_reason():
    assert ruled_out(f'Revert "{TRIED}"\n\nWorkers wait for the lock to be released, so logins time out.')


@pytest.mark.parametrize("subject", ["Roll back the pull/140", 'Revert "Fix login failing"', 'Revert "Fix tests"'])
def test_a_title_that_names_no_approach_gives_nothing(subject):
    assert lessons.read(f"{subject}\n\n{WHY}").lessons == []


def test_a_partial_revert_names_the_commit(repo):
    tried = try_it(repo)
    repo.commit(
        f"Partially revert the cache change\n\nThis reverts commit {tried}.\n\n{WHY}", {"src/sessions.py": BEFORE}
    )
    assert rejected(extracted(repo)) == [f'Part of "{TRIED}"']


def undo_two(clone):
    clone.commit("Send pages", {"src/pages.py": "encoding = None\n"})
    first = try_it(clone)
    second = clone.commit("Compress pages with brotli", {"src/pages.py": "encoding = 'brotli'\n"})
    why = "The cache lost logins between workers. Brotli breaks the old proxies. They drop the header."
    text = f"Revert the speed-ups\n\nThis reverts commit {first} and {second}.\n\n{why}"
    return clone.commit(text, {"src/sessions.py": BEFORE, "src/pages.py": "encoding = None\n"})


def test_each_reverted_commit_has_its_own_reason_and_files(repo):
    undo_two(repo)
    assert {one["title"]: (one["body"], one["paths"]) for one in extracted(repo)} == {
        TRIED: ("The cache lost logins between workers.", ["src/sessions.py"]),
        "Compress pages with brotli": ("Brotli breaks the old proxies. They drop the header.", ["src/pages.py"]),
    }


def test_one_of_two_may_land_again(hooked):
    revert = undo_two(hooked)
    hooked.commit("Speed up logins", {"src/sessions.py": AFTER})
    assert hooked.waiting() == ["Compress pages with brotli"]
    assert rejected(extracted(hooked, revert)) == ["Compress pages with brotli"]


def test_learn_finds_a_revert_that_gives_only_a_hash(repo):
    undo_it(repo, f"Revert {try_it(repo)[:12]}")
    assert rejected(repo.json("learn")["candidates"]) == [TRIED]


def test_learn_finds_both_commits_of_a_revert(repo):
    undo_two(repo)
    assert sorted(rejected(repo.json("learn")["candidates"])) == [TRIED, "Compress pages with brotli"]


def test_alternatives_of_one_commit_are_not_look_alikes(hooked):
    trailers = "Rejected: Redis | it needs a second server\nRejected: Kafka | it needs a JVM"
    hooked.commit(f"Keep background jobs in SQLite\n\n{trailers}", {"src/jobs.py": BEFORE})
    assert [one["look_alikes"] for one in hooked.queue()] == [[], []]
