"""Commits as a source.

One commit: `commit` joins what `lessons` finds in the message (with `scoring`, `gist` and `packing`) and what
`comments` finds in the diff (with `literals`). `commit_paths` and `anchoring` tie each lesson to its code.
`squashes` finds a message's parts, and `first_release` the words that were once cut from it.

What is ruled out: `reverts` reads what a message says that it undoes, `mirrors` finds reverts by their diff, and
`undoing` joins the two and sees what came back. `revert_reasons` judges the reason, and `ruled_out` words the lesson.
`alternatives` finds what a message rejects without having committed it.

With memory in view: `reader` adds what a revert or an edited rule file changes, and `rewrites` follows amends and
rebases. `hooked` does all of that for a hook's note, and `extract` for `brain extract-commit`.

A whole history: `scan` scores every message, `standing` checks the best against today's code, and `history` chooses
among them, by what `unseen` makes of their words and of the `traces` that they have left.
"""
