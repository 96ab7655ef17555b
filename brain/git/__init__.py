"""The only code that runs git.

`running` starts it, `finding` locates a worktree, and `repo`, `renames` and `activity` ask it questions, all with the
standard library alone, for warm reads.
`commits` and `diffs` read history through GitPython (`streaming`).
`hooks` installs our hooks where `hook_sites` says they belong.
"""
