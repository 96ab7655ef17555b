"""The MCP server.

`server` and the `*_tools` modules define the tools over `brain.api`, and `prompts` offers the skills.
`approval` asks the person, and `replies` words the answers.
"""
