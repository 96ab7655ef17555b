"""The command line. It parses and prints; `brain.api` decides, and `brain.views` words the results.

`main` is the entry point, and the one place that turns errors into messages. It tries `fast`, which runs the everyday
`reads` without typer, and falls through to `app`, which lists the `commands` by topic. `help_pages` draws the help, and
`review_session` is `brain review` in a terminal.
"""
