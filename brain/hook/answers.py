"""Doing what an event calls for: refusing a tool call, or telling the model what applies."""

import os
import re
import sqlite3
import time
from contextlib import suppress
from typing import Literal

from brain import api
from brain.hook import projects
from brain.hook.events import Event
from brain.hosts.host import Reply
from brain.model.errors import BrainError
from brain.model.text import printable
from brain.model.tool_use import ToolUse

_MAX_REASON = 2000  # characters
_WRITING_SECONDS = 0.5  # for a transcript to appear. Codex gives the hook at a conversation's end one second.


def reply(event: Event, host: str) -> Reply:
    """`host` is the name that the hook was started with, for a sender that we do not know."""
    host = event.host.key if event.host else host
    opened = projects.opened(event.folders)
    shares = projects.shares(opened, event.use) if opened else []
    if opened and (off := _left_out([project for project, _ in shares] or opened[:1], event)) is not None:
        return event.hooks.reply(event.name, event.moment, off)
    if event.moment in ("guard", "before tool"):
        for project, use in shares:
            if reason := _reason_to_deny(project, event.session, use):
                return event.hooks.denial(event.name, printable(reason)[:_MAX_REASON])
    said = []
    if opened and event.session and event.moment != "guard":
        if event.moment in ("before tool", "after tool"):
            said = [_at_tool(project, event.session, use, host) for project, use in shares]
        else:
            said = [_at_turn(opened[0], event, host)]
        said.append(_question(opened[0], event))
    return event.hooks.reply(event.name, event.moment, "\n\n".join(filter(None, said)))


def _left_out(concerned: "list[api.Project]", event: Event) -> str | None:
    """If a sparse checkout leaves memory out, what to say in its place."""
    session = "" if event.moment in ("guard", "compact", "end") else event.session  # then nobody would hear it
    notices = (api.left_out_notice(project, session) for project in concerned)
    return next((notice for notice in notices if notice is not None), None)


def _at_tool(project: "api.Project", session: str, use: ToolUse, host: str) -> str:
    try:
        return api.tool_context(project, session, use, host=host).context
    except (BrainError, OSError):  # another project's entries may be recorded as served, and must still be told
        return ""


def _at_turn(project: "api.Project", event: Event, host: str) -> str:
    """Answer a conversation's start or a prompt, or attend to its compaction or end."""
    if event.moment == "end":
        if transcript := _transcript(event):
            _wait_until_written(transcript)
            api.conversation_ended(project, transcript)
        return ""
    if event.moment == "compact":  # the model cannot be told anything now, so its next event starts it afresh
        api.before_compaction(project.in_session(event.session), host=host, transcript=_transcript(event))
        return ""
    return api.conversation_start(
        project,
        task=event.prompt,
        session=event.session,
        reset=event.fresh,
        host=host,
        hook=True,
        transcript=_transcript(event),
    ).context


def _question(project: "api.Project", event: Event) -> str:
    """Ask for the lesson of the agent's own commit: right after its shell command, or else at the next chance."""
    if event.moment not in ("prompt", "before tool", "after tool"):
        return ""
    try:
        return api.lesson_question(
            project,
            event.session,
            command=event.commit_command,
            output=event.output,
            git_hooks_ran=event.hooks.runs_git_hooks,
        )
    except (BrainError, OSError):  # the entries that were just recorded as served must still be told
        return ""


def _transcript(event: Event) -> str:
    """Where the conversation is kept. Some hosts give only its id, which must not be able to name another path."""
    if not event.host or not event.host.transcripts:
        return ""
    if event.transcript or not re.fullmatch(r"[\w-]+", event.session):
        return event.transcript
    return str(event.host.transcripts.of_session(event.session) or "")


def _wait_until_written(transcript: str) -> None:
    """Copilot writes its transcript with a delay, so a short conversation may end before the file is there."""
    deadline = time.monotonic() + _WRITING_SECONDS
    while os.path.isdir(os.path.dirname(transcript)) and not os.path.exists(transcript) and time.monotonic() < deadline:
        time.sleep(0.02)


def _reason_to_deny(project: "api.Project", session: str, use: ToolUse) -> str:
    """Say why a call is refused, if it is. Only a failed check refuses one, and only where the team enforces that."""
    if use.command and (found := api.check_command(project, use.command, hook=True)).violations:
        return _refusal(project, session, "command", found)
    writes = any(file.written for file in use.files)
    if writes and (found := api.check_edit(project, {}, files=use.files, hook=True)).failed:
        return _refusal(project, session, "edit", found)
    return ""


def _refusal(project: "api.Project", session: str, what: Literal["command", "edit"], found: "api.Checked") -> str:
    from brain.views.check import refusal

    with suppress(BrainError, OSError, sqlite3.Error):  # the call is denied even if that cannot be noted
        api.record_denial(project, session, what, found)
    return "\n".join([f"This {what} fails the repository's checks.", *refusal(found)])
