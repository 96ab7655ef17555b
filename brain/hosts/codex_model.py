"""Running Codex as a bare model.

No option of its own leaves out every tool, and without the user's config.toml it would lose their provider and model.
So we ask it what it has, and turn each thing off. Tools come from four places: features, MCP servers, a few settings,
and the model's row in its catalogue.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from brain.hosts.host import ModelCommand

if TYPE_CHECKING:
    from pathlib import Path

# Features that concern logging in, reaching the model or the sandbox. All others go, as any new one may bring a tool.
_NEEDED = r"auth|credential|identity|api_key|proxy|sandbox|landlock|mxc"
_SETTINGS = (
    'web_search="disabled"',
    "tools.update_plan.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "skills.include_instructions=false",
    "notify=[]",
)
# Only the catalogue can take away `apply_patch`, the tool that runs code, and subagents.
_TOOL_FIELDS = ("apply_patch_tool_type", "tool_mode", "multi_agent_version")
_NO_TOOLS = {"shell_type": "disabled", "experimental_supported_tools": [], "supports_search_tool": False}


def command(folder: Path, output_of: Callable[[list[str]], str]) -> ModelCommand:
    features = re.findall(r"(?m)^(\S+) +(?!removed)\w.* true\s*$", output_of(["codex", "features", "list"]))
    if not features:
        raise ValueError("it lists no features")
    off = [f"--disable={name}" for name in features if not re.search(_NEEDED, name)]

    # With plugins off, their servers are not listed. That matters: Codex refuses a setting for a server it lacks.
    servers = json.loads(output_of(["codex", *off, "mcp", "list", "--json"]))
    disabled = ",".join(f"{json.dumps(server['name'], ensure_ascii=False)}={{enabled=false}}" for server in servers)

    models = json.loads(output_of(["codex", "debug", "models"]))["models"]
    bare = [{name: value for name, value in row.items() if name not in _TOOL_FIELDS} | _NO_TOOLS for row in models]
    catalogue = folder / "models.json"
    catalogue.write_text(json.dumps({"models": bare}), encoding="utf-8")

    settings = [*_SETTINGS, f"mcp_servers={{{disabled}}}", f"model_catalog_json={catalogue}"]
    argv = ["codex", "exec", "--ephemeral", "--skip-git-repo-check", "-s", "read-only", *off]
    # `$deploy` in a prompt would attach the user's skill of that name.
    return ModelCommand([*argv, *(f"--config={setting}" for setting in settings), "-"], mention=r"\$(?=[\w-])")
