"""Everything that brain keeps on disk, in the places that `places` names.

Entry files are the truth (`entry_files`). `index` and `lookup` query a cache of them, which `index_sync` keeps current
by way of `index_rows`. A hook that cannot wait for that reads an `index_excerpt`.
`queue_db` is the clone's database and write lock, which `queue` and `journal` share; `work_db` and `conversations` need
no lock. A SQLite file is either a `cache`, which may be lost, or a `database`, which may not. `hook_notes` are what git
hooks leave for the worker, and `reminders` are what it leaves for them. `config` reads the settings, and `team_files`
what teammates share.
"""
