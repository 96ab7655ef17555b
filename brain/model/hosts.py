"""The agent hosts that brain knows."""

from brain.model.errors import UsageError

HOSTS = {
    "claude": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "copilot": "Copilot",
    "gemini": "Gemini CLI",
    "windsurf": "Windsurf",
    "opencode": "opencode",
}
_OTHER_NAMES = {"vscode": "copilot", "vs-code": "copilot", "visual-studio-code": "copilot"}


def recognised(name: str) -> str | None:
    """The host that a person, or an MCP client speaking of itself, means."""
    word = name.strip().lower().replace(" ", "-")
    return next((host for part, host in (_OTHER_NAMES | {host: host for host in HOSTS}).items() if part in word), None)


def host_named(name: str) -> str:
    if host := recognised(name):
        return host
    raise UsageError(f"There is no host called {name!r}.", f"The hosts are {', '.join(HOSTS)}.")
