"""Registering brain in agent hosts' settings, and taking it out again.

`wiring` says what each host needs in which file. `edits` makes and unmakes one such change, with `jsonc` for settings
that have comments. `records` remembers the bytes that were there, so that leaving restores them.
"""
