"""The only code that runs git.

`running` starts it, `finding` locates a worktree, and `repo`, `renames` and `activity` ask it questions, all with the
standard library alone, for warm reads.
`commits` reads history through GitPython. `hooks` installs our hooks where `hook_sites` says they belong.
"""
