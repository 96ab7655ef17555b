"""A repository's memory for coding agents. Programs start at `brain.api`."""

__version__ = "0.4.0"
