"""The hosts that brain knows. A new one needs its own file, and a row here."""

from brain.hosts import claude, codex, copilot, cursor, gemini, kiro, opencode, windsurf
from brain.model.errors import UsageError

HOSTS = {
    host.key: host
    for host in (
        claude.HOST,
        codex.HOST,
        cursor.HOST,
        copilot.HOST,
        gemini.HOST,
        windsurf.HOST,
        windsurf.DEVIN,
        opencode.HOST,
        kiro.HOST,
    )
}

# The hosts that `brain export` can write for, by the word after `--to`.
EXPORTS = {host.export.target: (host, host.export) for host in HOSTS.values() if host.export}
EXPORT_TARGETS = (*sorted(EXPORTS), "markdown", "adr", "json")
TRANSCRIPTS = {host.name: host.transcripts for host in HOSTS.values() if host.transcripts}
WITH_TRANSCRIPTS = " or ".join(", ".join(TRANSCRIPTS).rsplit(", ", 1))  # for messages: "A, B or C"


def recognised(name: str) -> str | None:
    """The key of the host that a person means, or that an MCP client calls itself."""
    said = name.strip().lower().replace(" ", "-")
    others = [(other, host.key) for host in HOSTS.values() for other in host.other_names]
    return next((key for part, key in [*others, *zip(HOSTS, HOSTS, strict=True)] if part in said), None)


def host_named(name: str) -> str:
    if key := recognised(name):
        return key
    raise UsageError(f"There is no host called {name!r}.", f"The hosts are {', '.join(HOSTS)}.")
