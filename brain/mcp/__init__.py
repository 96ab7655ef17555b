"""The MCP server.

`server` and `code_tools` define the tools over `brain.api`, `approval` asks the person, and `replies` words the answers.
`prompts` offers the skills.
"""
