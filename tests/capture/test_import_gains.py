"""Which rules are worth offering for import, and which of them are `always`."""

import pytest
from inline_snapshot import snapshot
from samples import NYGARD
from sandbox import POOL

from brain.capture.prose.forbidden import pattern_in

MONEY = "- Store money as whole cents.\n"
PINS = "- Always pin actions by hash.\n"
CLOCK = "- Never call `datetime.utcnow()`, because it has no zone.\n"


def gains(clone, *hosts):
    return [offer["gain"] for offer in clone.json("setup", "--no-git-hook", "--agent", ",".join(hosts))["offers"]]


@pytest.mark.parametrize(
    ("files", "hosts", "expected"),
    [
        ({"AGENTS.md": MONEY}, ["claude", "codex"], []),
        ({"AGENTS.md": MONEY}, ["claude", "gemini"], ["Gemini CLI does not load AGENTS.md"]),
        ({"AGENTS.md": MONEY, "CLAUDE.md": "@AGENTS.md\n"}, ["claude"], []),
        ({"AGENTS.md": MONEY, "CLAUDE.md": MONEY}, ["claude", "codex"], []),
        ({"api/AGENTS.md": MONEY}, ["codex"], ["Codex does not apply api/AGENTS.md to work on api"]),
        ({".cursor/rules/a.mdc": f"---\nalwaysApply: true\n---\n{MONEY}"}, ["cursor"], []),
        (
            {".cursor/rules/a.mdc": f"---\nalwaysApply: false\n---\n{MONEY}"},
            ["cursor"],
            ["Cursor does not load .cursor/rules/a.mdc unless asked to"],
        ),
    ],
)
def test_setup_offers_only_what_a_connected_host_lacks(plain, files, hosts, expected):
    plain.commit("Add rules", files)
    assert gains(plain, *hosts) == expected


def test_without_a_host_only_what_no_agent_loads_is_offered(plain):
    record = NYGARD.format(number=1, title="use Redis", status="Accepted")
    plain.commit("Add", {"AGENTS.md": MONEY, "docs/adr/0001-jobs.md": record})
    assert [offer["gain"] for offer in plain.json("setup")["offers"]] == ["no agent loads docs/adr/0001-jobs.md"]


def test_a_host_that_is_connected_later_brings_an_offer_and_the_card_says_why(plain):
    plain.commit("Add rules", {"CLAUDE.md": MONEY})
    assert gains(plain, "claude") == []
    assert "brain import --needed" in plain.brain("setup", "--agent", "codex").out
    plain.brain("import", "--needed")
    assert "gain: Codex does not load CLAUDE.md" in plain.brain("review", "--list").out


def test_setup_does_not_call_best_what_review_folds_away(plain):
    comment = "# Close the pool before forking. A forked child inherits its sockets.\n"
    plain.commit(f"Fix\n\n{POOL}", {"src/pool.py": f"{comment}SIZE = 2\n"})
    out = plain.brain("setup", "--no-git-hook", "--no-agent", "--learn").out
    assert "proposed 1 lesson from 2 commits; the code already states 1" in out
    assert "The best lessons" not in out


def test_setup_leads_with_the_lessons(plain):
    plain.commit(f"Fix\n\n{POOL}", {"src/pool.py": "SIZE = 2\n", "CLAUDE.md": MONEY + CLOCK})
    out = plain.brain("setup", "--no-git-hook", "--agent", "claude", "--learn").out
    assert out[out.index("The best") :] == snapshot("""\
The best lessons of the history, which wait for your review:
  35bjzzbm  gotcha      Close the pool before forking

1 rule would gain by being imported:
     1  in CLAUDE.md, `brain check` can enforce what is forbidden

Try:
  brain review                           decide what is worth remembering
  brain why FILE[:LINE]                  see what the history says about some code
  brain import --needed                  propose the rules that would gain by it
  brain extract-commit                   propose what the last commit teaches
  brain conversation-start --task "..."  see what an agent is told
""")


def test_a_ban_is_proposed_with_its_check(repo):
    repo.commit("Add rules", {"CLAUDE.md": MONEY + CLOCK})
    repo.brain("setup", "--no-git-hook", "--agent", "claude")
    assert [one["check"] for one in repo.json("import", "--dry-run")["candidates"]] == [
        {},
        {"forbid": r"(?#code)\bdatetime\.utcnow\("},
    ]
    [offered] = repo.json("import", "--needed")["candidates"]
    assert not offered["safe"]
    repo.brain("approve", offered["id"])
    repo.write("src/pool.py", "STARTED = datetime.utcnow()\n")
    assert "src/pool.py:1" in repo.brain("check", code=1).out


@pytest.mark.parametrize(
    ("rule", "pattern"),
    [
        ("Avoid using `panic!` or `.unwrap()`.", r"(?#code)\bpanic!|\.unwrap\("),
        ("Do not use `os.system`; use `subprocess.run`.", r"(?#code)\bos\.system\b"),
        ("Never use `any`.", ""),
        ("Never use `time.sleep()` in tests.", ""),
        ("When writing tests:\nNever use `time.sleep()`.", ""),
        ("Never use `print()`, except in scripts.", ""),
        ("Never use `datetime.now()`. Use `datetime.now(UTC)`.", r"(?#code)\bdatetime\.now\(\)"),
    ],
)
def test_only_an_outright_ban_of_literal_code_makes_a_check(rule, pattern):
    assert pattern_in(rule) == pattern


def test_a_commit_to_a_loaded_file_proposes_rules_only_once_it_was_imported(hooked):
    hooked.brain("setup", "--agent", "claude")
    hooked.commit("Add rules", {"CLAUDE.md": MONEY, "GEMINI.md": "- Never edit generated files.\n"})
    assert hooked.waiting() == ["Never edit generated files"]
    hooked.brain("import", "CLAUDE.md")
    hooked.commit("More", {"CLAUDE.md": MONEY + PINS})
    assert "Always pin actions by hash" in hooked.waiting()


RULE_FILE = """\
# Shop

## Features
- Export every invoice to PDF with one click
- Search across all of a tenant's orders
- The importer never blocks the checkout page

## Architecture
- Use the repository layer for every query.

## Services
- Billing is a Django application that talks to Stripe
- `worker.py` - Run the jobs that the web process has queued
- Migrations must be reversible, as deploys roll back

## Testing
- Mock the payment API in every unit test.
- Fixtures live beside the tests that use them.

## Code style
- Two spaces of indentation in templates
- Type hints on all public functions
"""


def test_only_standing_instructions_are_always(repo):
    repo.write("AGENTS.md", RULE_FILE)
    assert [one["quote"] for one in repo.json("import")["candidates"] if one["always"]] == snapshot(
        [
            "Use the repository layer for every query.",
            "Migrations must be reversible, as deploys roll back",
            "Mock the payment API in every unit test.",
            "Two spaces of indentation in templates",
            "Type hints on all public functions",
        ]
    )


def test_a_description_that_was_approved_as_always_gets_no_amendment(repo):
    repo.commit("Add rules", {"AGENTS.md": RULE_FILE})
    repo.brain("import")
    [entry] = [one for one in repo.json("approve", "--all")["entries"] if "PDF" in one["title"]]
    repo.brain("edit", entry["id"], "--always")
    assert repo.json("import")["candidates"] == []


def test_a_host_is_not_served_the_descriptions_of_a_file_that_it_always_loads(repo):
    repo.commit("Add rules", {".cursor/rules/a.mdc": f"---\nalwaysApply: true\n---\n{RULE_FILE}"})
    repo.brain("import")
    repo.brain("approve", "--all")
    assert "PDF" in repo.context("--task", "export an invoice to PDF", "--host", "claude")
    assert "PDF" not in repo.context("--task", "export an invoice to PDF", "--host", "cursor")
