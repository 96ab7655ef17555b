"""The only code that runs git.

`repo` finds a repository and answers small questions with the standard library alone, for warm reads.
`commits` reads history through GitPython. `hooks` installs our hooks where `hook_sites` says they belong.
"""
