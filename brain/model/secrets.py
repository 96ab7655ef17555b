"""Redaction of credentials, applied to all text before it is stored."""

import math
import re
from collections import Counter
from collections.abc import Callable
from functools import cache

REDACTED = "[REDACTED]"

# The search for the end of a key or a token stops where the next one begins. Otherwise, in a text with many beginnings,
# each would scan all the rest.
_KEY_BEGINS = r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,40}-----"
PRIVATE_KEY = _KEY_BEGINS + r"(?>[\s\S]{0,20000}?(?=-----END |" + _KEY_BEGINS + r"))-----END [A-Z ]*-----"
_ANYWHERE = (
    PRIVATE_KEY,
    _KEY_BEGINS + r"(?:\s+[\w+/=]{16,})+",
    r"(?<![A-Z0-9])(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",  # AWS
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}",
    r"(?<=hooks\.slack\.com/services/)[\w/]{20,}|(?<=discord\.com/api/webhooks/)[\w/-]{20,}",
)
_STARTING_A_WORD = (
    r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}",  # GitLab
    r"xox[abeoprs]-[A-Za-z0-9-]{10,}|xapp-\d-[A-Za-z0-9-]{10,}",  # Slack
    r"sk-(?:ant-|proj-|svcacct-|or-)[\w-]{16,}|sk-[A-Za-z0-9]{20,}",  # model providers
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{20,}",  # Stripe
    r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}",  # Google
    r"(?:npm|hf|gsk|r8|shpat|shpss|dop_v1|lin_api)_[A-Za-z0-9]{30,}",
    r"pypi-Ag[\w-]{30,}|dckr_pat_[\w-]{20,}|hv[sb]\.[\w-]{24,}|dapi[0-9a-f]{32}\b",
    r"SG\.[\w-]{16,}\.[\w-]{16,}|SK[0-9a-f]{32}\b|\d{8,10}:AA[\w-]{33}",  # SendGrid, Twilio, Telegram
    r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    r"eyJ(?>[\w-]{8,}?(?=\.|-eyJ))\.[\w-]{8,}\.[\w-]*",  # JSON web tokens
)
_LONG_WORD = re.compile(r"(?<!\S)\S{15,}")  # no format is shorter
# The patterns below that most texts never reach are compiled on first use, which spares each hook that time.
# People leave `@` and `/` unescaped in passwords. Digits and then a slash are a port and a path.
_URL_PASSWORD = r"(://[^\s/:@]{0,100}:)(?!\d{1,5}[/?#])([^\s/]{3,200}|[^\s@]{3,60})(?=@[\w\[$<{])"
# Where the place alone says that a value is a password, whatever it looks like.
_PLACED = (
    r"""(\b(?:mysql|mariadb)\w*\b[^\n]{0,100}? -p|\bsshpass +-p *|\bredis-cli\b[^\n]{0,100}? -a +"""
    r"""|\bcurl\b[^\n]{0,200}? (?:-u|--user) *["']?[^\s:]{1,100}:|<password>"""
    r"""|\b[A-Z0-9_]{1,40}_(?:PASS|PWD|PW)=|(?i:pass(?:word|wd|phrase))["']? *[:=] *(?=["']))"""
    r"""("[^"\n]{4,200}"|'[^'\n]{4,200}'|[^\s"'`<]{4,200})"""
)
_OPTION = r"""(--(?:password|token|secret|api-key) +["']?)([^\s"'`]{6,200})"""
_AUTH_HEADER = r"(?i)(\b(?:Bearer|Basic) +)([\w.~+/-]{16,}=*)"
_PASSWORD = (
    r"""(?i)((?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|account|private|secret)[_ -]?key)"""
    r"""["'`]?(?: *(?:[:=]|:=|=>) *| is | was )["'`]?)([^\s"'`,;]{6,})"""
)
_ASSIGNED = r"""(\b(\w{1,60})["']? *(?:=|: *["']) *["']?)([A-Za-z0-9+/_-]{24,}={0,2})"""
_NOT_SECRET_NAME = r"(?i)sha|hash|digest|checksum|commit|rev|integrity|id$|^v$|url|path"
# Variables, calls, placeholders and dotted or snake-case names refer to a secret without being one.
_REFERENCE = r"^[$<{%\[(*/~-]|[(\[<{]|::|^[A-Z_]+\d?$|^[A-Za-z_]+(?:[.-][A-Za-z_]+\d{0,3})+\W?$|xxx|\.\.\."
_TECHNICAL_TERM = r"(?i)(?:argon|sha|base|utf|pbkdf|oauth|aes|hs|rs|uint|int|blake|ed)-?\d+[a-z]{0,2}\W?"


def redact(text: str) -> str:
    """Replace each credential with a placeholder. Prose about passwords and tokens is left alone."""
    if len(text) < 15 and text.isidentifier():  # such as the name of a field
        return text
    # These patterns are slow, so each is tried only where a quick test has found that it could match.
    may_have_key = "-----BEGIN " in text  # a private key is the one format with spaces in it
    text = _formats().sub(REDACTED, text) if may_have_key else _LONG_WORD.sub(_without_formats, text)
    text = _in_lines_with(("://",), _URL_PASSWORD, _hide_in_url, text)
    text = _in_lines_with(("bearer", "basic"), _AUTH_HEADER, _hide_password, text)
    text = _in_lines_with(("pass", "_pw", "mysql", "mariadb", "redis-cli", "curl"), _PLACED, _placed_secret, text)
    text = _in_lines_with(("--",), _OPTION, _hide_password, text)
    text = _in_lines_with(("pass", "secret", "token", "credential", "key"), _PASSWORD, _named_secret, text)
    if ("=" not in text and ":" not in text) or not re.search(r"[=:] *[\"']? *[\"']?[A-Za-z0-9+/_-]{24}", text):
        return text
    return re.sub(
        _ASSIGNED, lambda m: _hide(m) if _looks_random(m[3]) and not re.search(_NOT_SECRET_NAME, m[2]) else m[0], text
    )


@cache
def _formats() -> re.Pattern[str]:
    return re.compile(rf"{'|'.join(_ANYWHERE)}|\b(?:{'|'.join(_STARTING_A_WORD)})")


def _without_formats(word: re.Match[str]) -> str:
    is_plain = len(word[0]) < 24 and word[0].islower() and word[0].rstrip(",;.").isalpha()  # such as "authentication,"
    return word[0] if is_plain else _formats().sub(REDACTED, word[0])


def _in_lines_with(cues: tuple[str, ...], pattern: str, hide: Callable[[re.Match[str]], str], text: str) -> str:
    """Replace a pattern that never spans lines, and that cannot match without one of the cues, in whatever case."""
    folded = text.casefold()
    present = [cue for cue in cues if cue in folded]
    if not present:
        return text
    lines = text.split("\n")
    for number, line in enumerate(folded.split("\n")):
        if any(map(line.__contains__, present)):
            lines[number] = re.sub(pattern, hide, lines[number])
    return "\n".join(lines)


def _hide_in_url(match: re.Match[str]) -> str:
    return match[0] if match[2][0] in "$<{%[*" or match[2].lower() == "password" else _hide(match)


def _hide(match: re.Match[str]) -> str:
    """Keep the match's first group and redact the rest, apart from a full stop that ends the sentence."""
    return match[1] + REDACTED + ("." if match[0].endswith(".") else "")


def _hide_password(match: re.Match[str]) -> str:
    return _hide(match) if _password_like(match[2]) else match[0]


def _placed_secret(match: re.Match[str]) -> str:
    """Redact a match of `_PLACED`, unless its value is a reference or an obvious placeholder."""
    value = match[2].strip("\"'")
    if re.search(_REFERENCE, value) or re.search(r"(?i)password|^(?:pass|true|false)\W?$", value):
        return match[0]
    return _hide(match) if value == match[2] else match[1] + match[2].replace(value, REDACTED)


def _named_secret(match: re.Match[str]) -> str:
    """Redact a match of `_PASSWORD` if its value looks like a password, or is any literal assigned to a password."""
    lead, value = match[1], match[2]
    literal = "=" in lead and (lead[-1] in "\"'" or " " not in lead) and "pass" in lead.lower()
    plain_word = literal and not re.search(_REFERENCE, value) and "password" not in value.lower()
    return _hide(match) if plain_word or _password_like(value) else match[0]


def _password_like(value: str) -> bool:
    """Whether a value mixes letters with digits or signs, or is long and varied enough to have been generated."""
    if re.search(_REFERENCE, value) or re.fullmatch(_TECHNICAL_TERM, value):
        return False
    has_letter = any(c.isalpha() for c in value)
    return has_letter and (bool(re.search(r"[\d!@#$%^&].|\d$", value)) or (len(value) >= 20 and _entropy(value) > 4))


def _looks_random(value: str) -> bool:
    """Whether a value looks generated rather than named.

    It must have a digit, switch between cases or digits once in five characters, and use many different characters.
    """
    changes = len(re.findall(r"[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][A-Za-z]", value))
    return changes >= len(value) / 5 and any(c.isdigit() for c in value) and _entropy(value) > 3.3


def _entropy(value: str) -> float:
    """Shannon entropy, in bits per character."""
    return -sum(n / len(value) * math.log2(n / len(value)) for n in Counter(value).values())
