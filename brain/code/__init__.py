"""What brain knows of the code itself.

`languages` and `parsing` turn one file into symbols, calls and imports. `graph` keeps those for the whole work tree,
and `edges` follows them. `anchors` judges whether an entry's code is still there, file by file and without the graph,
using `fingerprint` and `renames`. `checks` runs entries' checks on a diff.
"""
