"""The commands, a module for each group in `brain --help`."""
