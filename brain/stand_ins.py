"""Importing `dataclasses` and `pathlib` without the modules that they load and we seldom use.

Those are a ninth of a warm read's time. Each is imported for real when something first asks for a name in it. Only our
own command does this, as it starts; a program that uses the library is left alone.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # the import system is looking
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


class _ForPathlib(_StandIn):
    @staticmethod
    def quote_from_bytes(*args: Any, **options: Any) -> Any:
        """Pathlib takes this name as it loads, for `as_uri`."""
        return import_module("urllib.parse").quote_from_bytes(*args, **options)


def load_standard_modules() -> None:
    stand_ins = [_StandIn("inspect"), _StandIn("copy"), _ForPathlib("urllib.parse")]
    for one in stand_ins:
        sys.modules.setdefault(one.__name__, one)
    try:
        import_module("dataclasses")
        import_module("pathlib")
    finally:  # every other module gets the real ones
        for one in stand_ins:
            if sys.modules.get(one.__name__) is one:
                del sys.modules[one.__name__]
