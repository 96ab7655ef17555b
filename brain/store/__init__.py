"""Everything that brain keeps on disk, in the places that `places` names.

Entry files are the truth (`entry_files`), and `index` is a cache of them. `state` is the clone's database and lock,
which `queue` and `journal` share. `working` and `conversations` need no lock.
`notes` are what hooks leave for the worker, `notices` what it leaves for them.
"""
