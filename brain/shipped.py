"""Where the data that ships with brain is: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

PRESETS = _DATA / "presets"
HOOKS = _DATA / "hooks"
TEMPLATE = _DATA / ".brain-template"
SKILLS = _DATA / "plugin" / "skills"
