"""The settings, and how their layers combine."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from brain.model.errors import BrainError, UsageError, require_version

Layer = Literal["default", "preset", "user", "repo", "clone", "environment", "flag"]
Value = str | int | bool

FORMAT_VERSION = 1
DEFAULT_WORKFLOW = "recommended-semi-auto"
# The smallest budget, in tokens, that an answer can be given.
MIN_BUDGET = 50
PROMOTIONS = ("by-id", "bulk", "automatic")  # strictest first

_ANY: tuple[Layer, ...] = ("preset", "user", "repo", "clone", "environment", "flag")


class Setting(NamedTuple):
    """The declaration of one setting. `layers` are the layers in which it may be set."""

    default: Value
    help: str
    layers: tuple[Layer, ...] = _ANY
    choices: tuple[str, ...] = ()
    minimum: int = 0
    verbatim: bool = False  # keep the value's case rather than lowering it
    several: bool = False  # several choices may be given, as a list or separated by commas
    more_choices: Callable[[], tuple[str, ...]] = tuple  # those that are looked up only once the setting is given


def _export_targets() -> tuple[str, ...]:
    from brain.hosts.table import EXPORT_TARGETS  # most reads need no host

    return EXPORT_TARGETS


SETTINGS = {
    "workflow": Setting(DEFAULT_WORKFLOW, "the preset in use", _ANY[1:]),
    "capture": Setting("hooks", "whether commits are captured unasked", ("preset",), ("hooks", "manual")),
    "promotion": Setting("bulk", "how candidates may be promoted", ("preset",), PROMOTIONS),
    "allow_auto_promotion": Setting(False, "lets a preset promote safe candidates unasked", ("clone",)),
    "allow_agent_approval": Setting(False, "lets an agent approve over MCP without asking", ("clone",)),
    "allow_agent_all_projects": Setting(False, "lets an agent read your other projects over MCP", ("user", "clone")),
    "scope": Setting("repo", "where approved entries go", ("user", "clone"), ("repo", "clone")),
    "thread_days": Setting(14, "idle days after which a thread expires", minimum=1),
    "idle_days": Setting(21, "days after which an untouched plan counts as idle", minimum=1),
    "git_hooks": Setting(True, "whether brain installs its git hooks", ("user", "clone")),
    "remind": Setting(True, "a line after a commit, at most daily, when candidates wait"),
    "model": Setting("none", "a language model that rewrites and adds proposals", ("user", "clone"), verbatim=True),
    "polish_model": Setting("none", "a model for `review --polish` alone", ("user", "clone"), verbatim=True),
    "model_timeout": Setting(60, "seconds that a model may take for one source", ("user", "clone"), minimum=1),
    "export": Setting(
        "none",
        "what to export to after each approval",
        choices=("none",),
        several=True,
        more_choices=_export_targets,
    ),
    "enforce": Setting(
        "none",
        "what a failed check blocks; `edits` covers agents' commands too",
        choices=("none", "commits", "edits"),
        several=True,
    ),
    # Not more values of `enforce`: version 0.1 refuses a value that it does not know, but ignores a setting.
    "enforce_undone": Setting(
        "none",
        "what a change that undoes an entry blocks; `ci` makes `brain check` fail",
        choices=("none", "commits", "edits", "ci"),
        several=True,
    ),
    "comments": Setting("full", "where agents should leave explanations", choices=("none", "pointer", "full")),
    "semantic_model": Setting(
        "none", "an embedding model that helps to rank", ("user", "clone", "environment"), verbatim=True
    ),
    "budget": Setting(1200, "tokens of memory that one answer may hold", minimum=MIN_BUDGET),
}


class Settings(NamedTuple):
    """The value of every setting once all the layers are combined."""

    workflow: str
    capture: str
    promotion: str
    allow_auto_promotion: bool
    allow_agent_approval: bool
    allow_agent_all_projects: bool
    scope: Literal["repo", "clone"]
    thread_days: int
    idle_days: int
    git_hooks: bool
    remind: bool
    model: str
    polish_model: str
    model_timeout: int
    export: str
    enforce: str
    enforce_undone: str
    comments: str
    semantic_model: str
    budget: int
    layers: dict[str, Layer]  # where each value came from
    ignored: list[str]  # what was set but has no effect, and why

    @property
    def promotes_automatically(self) -> bool:
        return self.promotion == "automatic" and self.allow_auto_promotion

    @property
    def embeds(self) -> bool:
        return self.semantic_model.lower() != "none"

    @property
    def guards_commits(self) -> bool:
        return "commits" in self.enforce or "commits" in self.enforce_undone

    @property
    def wants_hooks(self) -> bool:
        return self.capture == "hooks" and self.git_hooks


class Source(NamedTuple):
    """One layer's values, as they were read from `place`."""

    layer: Layer
    place: str
    values: Mapping[str, Any]

    def check_version(self) -> None:
        version = self.values.get("version", 1)
        if not str(version).isdecimal():
            raise BrainError(
                f"{self.place}: `version` is {version!r}, but must be a whole number.", "Remove that line."
            )
        require_version(int(version), FORMAT_VERSION, self.place)


def checked(name: str, value: object, place: str | None = None) -> Value:
    """Validate a value and convert it to its setting's type.

    Text is accepted for every type, because the environment and the command line give nothing else. `place` names the
    file or variable that the value came from; without it, a bad value is a usage error.
    """
    setting = SETTINGS[name]
    if isinstance(setting.default, bool):
        word = str(value).strip().lower()
        if word in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            return word in ("true", "yes", "on", "1")
        expected = "true or false"
    elif isinstance(setting.default, int):
        digits = str(value).strip()
        if digits.isascii() and digits.isdigit() and len(digits) < 10 and int(digits) >= setting.minimum:
            return int(digits)
        expected = f"a whole number, {setting.minimum} or more"
    elif setting.several:
        names = (" ".join(map(str, value)) if isinstance(value, list) else str(value)).lower().replace(",", " ").split()
        choices = (*setting.choices, *setting.more_choices())
        if set(names) <= set(choices):
            return ",".join(names) or "none"
        expected = f"one or more of {', '.join(choices)}"
    else:
        word = value.strip().lower() if isinstance(value, str) else ""
        if word and (not setting.choices or word in setting.choices):
            return str(value).strip() if setting.verbatim else word
        expected = f"one of {', '.join(setting.choices)}" if setting.choices else "a name in quotes"
    if place is None:
        raise UsageError(f"`{name}` must be {expected}, not {value!r}.")
    raise BrainError(f"{place}: `{name}` is {value!r}, but must be {expected}.", "Correct or remove that setting.")


def combine(sources: list[Source], preset_named: Callable[[str, str], Source]) -> Settings:
    """Merge the sources over the preset that they choose. A later source overrides an earlier one.

    There is one exception: a repository may choose a stricter preset than the user's own, but never a looser one.
    """
    ignored: list[str] = []
    usable = [(source, _usable(source, ignored)) for source in sources]
    preset, chosen_by_user = None, False
    for source, given in usable:
        if "workflow" not in given:
            continue
        named = preset_named(str(given["workflow"]), source.place)
        if source.layer == "repo" and preset and chosen_by_user and _looser(named, preset):
            ignored.append(f"{source.place}: `workflow` is looser than the one in your user settings")
            del given["workflow"]
        else:
            preset, chosen_by_user = named, source.layer == "user"
    preset = preset or preset_named(DEFAULT_WORKFLOW, "the default")
    values: dict[str, Any] = {name: setting.default for name, setting in SETTINGS.items()}
    layers: dict[str, Layer] = dict.fromkeys(SETTINGS, "default")
    for source, given in [(preset, _usable(preset, ignored)), *usable]:
        values |= given
        layers |= dict.fromkeys(given, source.layer)
    return Settings(**values, layers=layers, ignored=ignored)


def _looser(a: Source, b: Source) -> bool:
    """Whether preset `a` lets candidates through the gate more easily than preset `b`."""

    def rank(preset: Source) -> int:
        return PROMOTIONS.index(str(_usable(preset, []).get("promotion", SETTINGS["promotion"].default)))

    return rank(a) > rank(b)


def _usable(source: Source, ignored: list[str]) -> dict[str, Value]:
    """The validated values that this source's layer may set.

    The reason for skipping any other is added to `ignored`.
    """
    source.check_version()
    values = {}
    for name, value in source.values.items():
        if name == "version" or (name == "description" and source.layer == "preset"):
            continue
        if name not in SETTINGS:
            ignored.append(f"{source.place}: there is no setting called `{name}`")
        elif source.layer not in SETTINGS[name].layers:
            ignored.append(
                f"{source.place}: `{name}` can be set only in the {' or '.join(SETTINGS[name].layers)} layer"
            )
        else:
            values[name] = checked(name, value, source.place)
    return values
