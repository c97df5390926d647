"""Secrets that their place gives away: a field, variable, flag or header named for one, or a password in an address.

The text may be JSON, with more JSON in its strings. A value always ends inside the string that it starts in.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from evalkit.redaction.idioms import in_idioms
from evalkit.redaction.scanning import Cued, Scan
from evalkit.redaction.shapes import Span
from evalkit.redaction.values import is_a_stand_in, is_distinctive, looks_random

_PASSWORD = re.compile(r"(?:^|_)(?:[a-z]*pass(?:word|wd|phrase)|(?<=_)(?:pass|pwd))$")
_CREDENTIAL = re.compile(
    r"(?:api|secret|access|private|subscription|signing|encryption|master|account|auth|admin)_?key$|_secret$"
    r"|(?:api|access|refresh|auth|authorization|bearer|session|id|bot|security|private)_?token$"
)
_PERHAPS = re.compile(r"(?:token|secret|authorization|_key|(?:^|_)(?:auth|cookie|credentials?|pwd))$")
_NOT_A_SECRET = re.compile(
    r"(?:page|next|prev|previous|continuation|pagination|cursor|sync|resume|idempotency|cache|public|publishable"
    r"|primary|foreign|sort|partition|object|s3|row|issue|project)_?(?:token|key)$"
)
_SUFFIX = re.compile(
    r"(?<=key|ken|ret|ord)_(?!(?:id|name|url|uri|path|file|dir|type|arn|hash|env|header|endpoint)$)[a-z0-9]+$"
)

_ENDINGS = {"pass": "(?:word|wd|phrase)?", "auth": "(?:orization)?", "credential": "s?"}
_ENDINGS |= dict.fromkeys(("key", "token", "secret", "pwd", "cookie"), "")
_AFTER_A_NAME = (
    r"""(?:_[a-z0-9]+)?(?P<sign>(?P<closed>\\*["'])?(?:,? ?\\*"value\\*")?"""
    r"""[ \t]*(?::=?|=>?)[ \t]*(?:\[(?=\\*["']))?| )"""
    r"""(?P<quote>\\*["'])?(?:(?:bearer|basic|token) )?(?=[^\s"'\\,:}\]])"""
)
_FIELDS = [Cued(cue, rest + _AFTER_A_NAME) for cue, rest in _ENDINGS.items()]
_NAME = re.compile(r"(?:\\[nrt])?([\w.-]*)$")
_LONGEST_NAME = 60
_BARE_VALUE = re.compile(r"""[^\s"'\\,;&<>(){}\[\]`]{1,4096}+(?<![.:])(?![(\[])|[\w+/=-]{16,4096}+(?=\.(?!\w))""")
_REST_OF_A_WORD = re.compile(r"""[^\s"'\\`]{1,4096}""")
_REST_OF_A_LINE = re.compile(r"""[^\r\n"'\\]{1,4096}""")
_QUOTE_ENDINGS = {quote: re.compile(rf"""(?<!\\)\\*+["{quote}\n]""") for quote in "\"'"}
_ENDS_A_LINE = re.compile(r"""\r?\n|\\|"|$""")

_SIGNED = [Cued(f"{name}=", rf"(?<=[?&-]{name}=)([\w%+/=.-]{{16,}})") for name in ("key", "sig", "signature")]
_BEARER = Cued("bearer ", r"([\w.~+/-]{11,}[\w=]=?)")
_AFTER_A_SCHEME = r"""\\*/(?:[^\s:/@"'\\]*:([^\s/"'\\]+|(?!\d+\b)[^\s@"'\\]+)|([\w-]{16,}))@"""
_PASSWORDS_IN_ADDRESSES = [Cued(":/", _AFTER_A_SCHEME), Cued(":\\", rf"\\*/{_AFTER_A_SCHEME}")]


def holds_a_secret(name: str, value: str) -> bool:
    """Whether a field or variable with this name and value does."""
    if not (name := _if_it_could_hold_one(name)) or is_a_stand_in(value):
        return False
    if _PASSWORD.search(name):
        return " " not in value or name.endswith("phrase") or looks_random(value)
    if name.endswith("cookie"):
        return "=" in value and is_distinctive(value)
    if " " in value:
        return False
    if _CREDENTIAL.search(name):
        return len(value) >= 8
    if name.endswith(("token", "secret", "authorization")):
        return len(value) >= 12 and is_distinctive(value)
    return len(value) >= 16 and looks_random(value) and value.count("/") < 3


@lru_cache(maxsize=4096)
def _if_it_could_hold_one(name: str) -> str:
    """The name in lower-case words, or else nothing."""
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[-.]", "_", name).lower().strip("_")
    stem = _SUFFIX.sub("", name)
    could = any(pattern.search(stem) for pattern in (_PERHAPS, _CREDENTIAL, _PASSWORD))
    return name if could and not _NOT_A_SECRET.search(name) else ""


def placed_in(scan: Scan) -> Iterator[Span]:
    text = scan.text
    for pattern in _FIELDS:
        taken = 0
        for found in scan.matches(pattern, in_any_case=True):
            name, start, end = _field_at(found, text)
            if found.start() >= taken and end > start and holds_a_secret(name, text[start:end]):
                taken = end
                yield start, end
    for pattern in (*_SIGNED, _BEARER):
        spans = (found.span(1) for found in scan.matches(pattern, in_any_case=True))
        yield from ((start, end) for start, end in spans if is_distinctive(text[start:end]))
    for found in (each for pattern in _PASSWORDS_IN_ADDRESSES for each in scan.matches(pattern)):
        value = found[found.lastindex or 1]
        if not is_a_stand_in(value) and (found[1] or looks_random(value)):
            yield found.span(found.lastindex or 1)
    yield from in_idioms(scan)


def _field_at(field: re.Match[str], text: str) -> tuple[str, int, int]:
    """Its name, and where its value starts and ends."""
    start, sign, name_ends = field.end(), field["sign"], field.start("sign")
    named = _NAME.search(text, max(name_ends - _LONGEST_NAME, 0), name_ends)
    name = named[1] if named else ""
    if not _if_it_could_hold_one(name) or (sign == " " and not name.startswith("--")):
        return name, start, start
    if quote := field["quote"]:
        return name, start, _end_of_quoted(text, start, quote)
    return name, start, start if field["closed"] else _end_of_bare(text, start, name, sign)  # JSON's are no text


def _end_of_quoted(text: str, start: int, quote: str) -> int:
    """Each level of JSON doubles the backslashes before a quote, and adds one."""
    depth = len(quote) - 1
    for found in _QUOTE_ENDINGS[quote[-1]].finditer(text, start):
        is_within = found[0].endswith('"') and (len(found[0]) - 1) % (2 * depth + 2) == 2 * depth + 1
        if not (is_within and quote.endswith('"')):
            return found.start()
    return start


def _end_of_bare(text: str, start: int, name: str, sign: str) -> int:
    """Without quotes it may be code or prose, as in `token = next_word` or `password: see the manual`."""
    is_a_variable = name.isupper() and sign == "="
    pattern = _REST_OF_A_LINE if name.lower().endswith("cookie") else _REST_OF_A_WORD if is_a_variable else _BARE_VALUE
    if not (found := pattern.match(text, start)):
        return start
    value = found[0]
    is_a_setting = is_a_variable or sign == " " or (sign == "=" and text.endswith(f";{name}=", 0, start))
    is_one_word = sign.startswith(":") and len(value) >= 8 and value.isalpha() and value.islower()
    is_no_name = len(value) >= 6 and (looks_random(value) or re.search(r"[^A-Za-z_.-]", value))
    is_possible = is_a_setting or is_no_name or (is_one_word and _ENDS_A_LINE.match(text, found.end()))
    return found.end() if is_possible else start
