"""The small parser that warm reads use in place of typer."""

import pytest
from typer.main import get_command

from brain.cli import fast
from brain.cli.app import build


@pytest.mark.parametrize("name", fast.COMMANDS)
def test_the_two_parsers_agree(name):
    function, positional, options = fast.COMMANDS[name]
    command = get_command(build()).commands[name]
    assert {option for param in command.params for option in param.opts} == set(options) | {positional} - {None}

    values = {str: "json", list: "a b", int: "77"}
    arguments = {"query": ["x", "y"], "ids": ["x", "y"], "revisions": ["x"], None: []}[positional]
    argv = [name, *arguments]
    for option, kind in options.items():
        argv += [option] if kind is bool else [option, values[kind], f"{option}={values[kind]}"]
    for words in (argv, [name, *arguments]):
        by_typer = {
            k: list(v) or None if isinstance(v, tuple) else v
            for k, v in command.make_context(name, words[1:]).params.items()
        }
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        defaults = dict(zip(reversed(names), reversed(function.__defaults__), strict=False))
        assert defaults | fast.parse(words) == by_typer, words


@pytest.mark.parametrize(
    "argv",
    [
        ["search"],
        ["check", "a", "b"],
        ["search", "x", "--help"],
        ["search", "x", "--limit", "many"],
        ["conversation-start", "--task"],
    ],
)
def test_the_fast_parser_leaves_the_unusual_to_typer(argv):
    assert fast.parse(argv) is None
