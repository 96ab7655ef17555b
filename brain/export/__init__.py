"""Approved entries in other forms, for people and agents that do not run brain.

`hosts` and `documents` say which files a target should have. `files` makes the work tree agree, touching only our text.
`digests` writes a thread into its issue file in the same way.
"""
