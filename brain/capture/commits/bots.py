"""Telling a bot that fills in a template from a coding agent. Both commit under accounts that end in `[bot]`."""

import re

from brain.git.commits import Commit

_BOT = re.compile(r"\[bot\]|^github-actions\b", re.IGNORECASE)
_UPDATER = re.compile(r"(?:dependabot|renovate)\b", re.IGNORECASE)
_AGENT = re.compile(r"(?:copilot|claude|codex|chatgpt|cursor|devin|google-labs-jules|openhands)\b", re.IGNORECASE)
# Teams run agents under names of their own, so those are known by their work. A template's subject is about upkeep.
_WORK = re.compile(r"(?:fix|feat|perf|refactor|revert)\b", re.IGNORECASE)
_UPKEEP = re.compile(r"\b(?:dep(?:s|endenc\w+)|bump|upgrade|release|translations?|\d+\.\d+\.\d+)\b", re.IGNORECASE)


def by_bot(commit: Commit) -> bool:
    """Whether a program made its message from a template. Such a message often quotes others' release notes."""
    name = commit.author_name
    if _UPDATER.match(name):
        return True
    if _AGENT.match(name) or not _BOT.search(name):
        return False
    return not _WORK.match(commit.subject) or bool(_UPKEEP.search(commit.subject))
