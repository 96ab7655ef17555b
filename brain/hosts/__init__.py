"""What brain knows about each agent host: one file a host, listed in `table`.

`host` defines what such a file can say, and `site` the parts that brain adds to a host's settings. These files only
describe. Other packages do the work, and ask the table whenever hosts differ.

Every hook loads all of them, even one that stays silent. So they import pathlib only where they call it.
"""
