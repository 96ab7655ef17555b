"""Results as text, for the front ends that show the same thing: the command line, MCP and the terminal browser."""
