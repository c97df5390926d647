"""Secrets in the forms that config files, code and commands give them, where no plain `name = value` shows them."""

import re
from collections.abc import Iterator

from evalkit.redaction.scanning import Cued, Scan
from evalkit.redaction.shapes import Span
from evalkit.redaction.values import is_a_stand_in, is_distinctive, looks_random

# A random-looking word that closely follows a secret's name: `<password>…`, `ENV API_KEY …`, `"value": "…"`.
_BETWEEN = (
    r"""(?:\\+[nrt"']|[\s"'`*:=>|,(\[\]{-]|(?:value|key|type|securestring|str|sensitive|true|is)(?![\w-])){1,80}+"""
)
_WORD = r"""(?=[^\s"'\\`<>,;]{0,40}\d)([^\s"'\\`<>,;]{8,4096}+)(?!\\*"\s?:)"""
_ENDINGS = {"key": "", "token": "", "secret": "", "pass": "(?:word|wd|phrase)?", "credential": ""}
_FOLLOWING = [
    Cued(cue, rf"{ending}(?P<rest>s|string|(?:[_-][a-z0-9]+){{1,3}})?(?P<between>{_BETWEEN}){_WORD}")
    for cue, ending in _ENDINGS.items()
]
_NEXT_IN_A_LIST = re.compile(rf"""\\*["'],(?:\s|\\+n)*\\*["']{_WORD}""")
_NAME_SO_FAR = re.compile(r"[a-z0-9_ -]*$")
_OF_A_SECRET = re.compile(
    r"(?:(?:api|secret|access|private|client|signing|encryption|master)[_ -]?key"
    r"|(?:api|access|refresh|auth|bearer|session|bot|github)[_ -]?token|[_-]secret|credential"
    r"|pass(?:word|wd|phrase)|(?:_|require)pass)$"
)
_OF_SOMETHING_ELSE = re.compile(r"[_-](?:ids?|names?|url|uri|path|file|dir|type|arn|hash|env|prefix|reset|policy|at)\b")
_CODE = re.compile(r"[.(\[{/]")
_NUMBER = re.compile(r"[\d.eE+-]+")
_LONG_RUN = re.compile(r"[A-Za-z0-9+]{16,}")

_VALUE = r"""(?:\\*["'](?![,:}\]]))?([^\s"'\\-][^\s"'\\]*)"""
_IN_A_COMMAND = [
    Cued("mysql", rf"""\w* [^\n"\\|;]{{0,200}}?(?<= )-p{_VALUE}"""),
    Cued("docker login ", rf"""[^\n"\\|;]{{0,200}}?(?<= )-p {_VALUE}"""),
    Cued("sshpass -p", rf" ?{_VALUE}"),
    Cued("curl ", r"""[^\n"]{0,200}?(?:-u|--user) (?:\\*["'])?[^\s:"'\\]+:([^\s"'\\]+)"""),
    Cued("hooks", r"(?:\.slack\.com/services/\w+/\w+|/\d{15,})/([\w-]{20,})"),
    Cued("/bot", r"\d{6,}:([\w-]{20,})"),  # Telegram
]
_GO_DATABASE = Cued("@tcp(", "")
_BEFORE_A_HOST = re.compile(r"""[^\s:"'\\]:([^\s:"'\\]+)$""")


def in_idioms(scan: Scan) -> Iterator[Span]:
    text, lower = scan.text, scan.lower
    for pattern in _FOLLOWING:
        for found in scan.matches(pattern, in_any_case=True):
            if _names_a_secret(found, lower):
                yield from _random_words(found, text, lower)
    commands = [found for pattern in _IN_A_COMMAND for found in scan.matches(pattern)]
    for host in scan.matches(_GO_DATABASE):
        commands += _BEFORE_A_HOST.finditer(text, max(host.start() - 200, 0), host.start())
    yield from (found.span(1) for found in commands if not is_a_stand_in(found[1]))


def _names_a_secret(found: re.Match[str], lower: str) -> bool:
    end, rest = found.start("rest" if found["rest"] else "between"), found["rest"] or ""
    name = _NAME_SO_FAR.search(lower, max(end - 30, 0), end)
    if "," in found["between"] and not {'"', "'"} & set(found["between"]):  # a list of words, as in code or prose
        return False
    return rest == "string" or bool(name and _OF_A_SECRET.search(name[0]) and not _OF_SOMETHING_ELSE.match(rest))


def _random_words(first: re.Match[str], text: str, lower: str) -> Iterator[Span]:
    found: re.Match[str] | None = first
    while found:
        start = found.start(found.re.groups)
        word = text[start : found.end()].rstrip(".)]}:")
        is_no_code = not _CODE.search(word) or any(map(looks_random, _LONG_RUN.findall(word)))
        if (
            is_no_code
            and not _NUMBER.fullmatch(word)
            and is_distinctive(word)
            and looks_random(word)
            and not is_a_stand_in(word)
        ):
            yield start, start + len(word)
        found = _NEXT_IN_A_LIST.match(lower, found.end()) if "[" in first["between"] else None
