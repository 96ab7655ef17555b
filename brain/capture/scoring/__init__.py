"""Three small linear models: does a message teach something, which sentence holds the point, and what kind is it.

`features` turns prose into numbers, for `scorer` and for `training/train.py` alike.
`weights.json` is that script's output.
"""
