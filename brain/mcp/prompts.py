"""The plugin's skills as MCP prompts, for the hosts that have no plugins."""

from collections.abc import Callable

from mcp.server.mcpserver import MCPServer

from brain import shipped
from brain.model.entry_format import load_fields, split


def add(server: MCPServer[None]) -> None:
    for file in sorted(shipped.SKILLS.glob("*/SKILL.md")):
        header, text = split(file.read_text(encoding="utf-8"))
        fields = load_fields(header)
        server.prompt(name=fields["name"], description=fields["description"])(_filling(text))


def _filling(text: str) -> Callable[[str], str]:
    def prompt(about: str = "") -> str:
        return text.replace("$ARGUMENTS", about or "(nothing more)")

    return prompt
