"""Choosing what memory to serve, and wording it for an agent. Most of this runs on warm reads.

`serve` answers a request: `selection` decides what applies, `bundle` and `asides` fit it into a budget, and
`conversation` leaves out what a session has seen. `work_in_progress`, `skills` and `route` supply the asides. `ranking`
orders entries for a task, from `signals`, `vocabulary` and `semantic`, and `matching` orders them for a search.
`reading` opens the index, and `vetting` checks entries against the code.
For a tool call, `at_command` and `at_new_code` offer the rules about its command and about the code that it writes,
and `reminders` repeats one that it breaks. `silence` ends a hook early, by the list that `watching` makes, and `cold`
lets one answer before the index is whole.

`check`, `context`, `glossary`, `graph`, `impact`, `preflight`, `search` and `topic` are the engines of commands.
"""
