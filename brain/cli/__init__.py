"""The command line. It parses and prints; `brain.api` decides.

`main` is the entry point and the one place that turns errors into messages. It tries `fast`, which runs the warm
reads without typer, and falls through to `app`, which collects the modules in `commands`.
"""
