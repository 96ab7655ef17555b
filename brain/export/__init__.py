"""Writing approved entries in other forms, for people and agents that do not run brain.

`exports` chooses the entries and writes the files. `planner` works out each file's next bytes, changing only brain's
own text in it. `hosts` words the entries as a host's rule files, and `documents` as Markdown, decision records or JSON.
`destinations` says where the files go, `folders` chooses a folder's `AGENTS.md`, `native` finds the rules that a host
has already, and `outdated` finds the exports that need writing again.
"""
