"""The MCP server.

`server` defines the tools over `brain.api`, `approval` asks the person, and `replies` words the answers.
`prompts` offers the skills.
"""
