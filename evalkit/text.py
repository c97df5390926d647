"""Keeps other people's text inert in a terminal, a spreadsheet or Markdown."""

import json
import os
import re
from collections.abc import Iterable
from typing import Any

NOT_RECORDED = "(not recorded)"
BYTES_A_TOKEN = 4  # where no tokenizer has counted. Bytes do better than characters outside English
# Control codes other than tab and newline, direction overrides, and code points that UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_A_FORMULA = re.compile(r"\t|\s*[=+@-]")
_MARKDOWN = re.compile(r"([\\`*_\[\]|~#!$])")


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def spreadsheet_cell(text: str) -> str:
    return "'" + printable(text) if _A_FORMULA.match(text) else printable(text)


def markdown(text: str) -> str:
    """One line of Markdown that shows `text` as it is, and mentions or links nobody."""
    line = " ".join(printable(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    line = _MARKDOWN.sub(r"\\\1", line).replace("://", ":&#8203;//")
    return re.sub(r"(?<!\w)@", "@&#8203;", line)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def as_text(value: Any) -> str:
    """Text as it is, and anything else as JSON."""
    return value if isinstance(value, str) else _as_json(value)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[str], word: str = "and", most: int = 6) -> str:
    *first, last = names
    if len(first) >= most:
        first, last = first[: most - 1], f"{len(first) + 2 - most:,} more"
    return f"{', '.join(first)} {word} {last}" if first else last


def without_middle(text: str, limit: int) -> str:
    """Both ends stay, since an answer's conclusion and an error's cause come last."""
    if len(text) <= limit + 40:
        return text
    return f"{text[: limit // 2]} […{len(text) - limit // 2 * 2:,} characters…] {text[-(limit // 2) :]}"


def points(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0")


def duration(seconds: float) -> str:
    for unit, length in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}" if seconds < 10 * length else f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.2g} s"


def dollars(amount: float) -> str:
    return f"${amount:,.0f}" if amount >= 1000 else f"${amount:.2f}" if amount >= 0.1 else f"${amount:.4f}"


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 or not share else f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def shared_start(one: str, other: str) -> int:
    """How many characters they have in common at their start."""
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071
