"""The MCP server.

`server` and `code_tools` define the tools over `brain.api`, and `prompts` offers the skills.
`approval` asks the person, and `replies` words the answers.
"""
