"""Whether text is SQL, and whether it only reads."""

import re

_NOT_CODE = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_READS = re.compile(r"[\s(]*(select|with|show|describe|explain|pragma(?![^;]*=))\b", re.IGNORECASE)
_WRITES = re.compile(
    r"[\s(]*(update \S+( \S+){0,2} set|(insert|replace|merge)( or \w+)? into|delete from|truncate|grant|revoke|begin;"
    r"|call \S+\(|(drop|alter|create)( \w+){0,3} (table|view|index|schema|database|user|role|function|trigger))",
    re.IGNORECASE,
)
_WRITES_WITHIN = re.compile(
    r"\b(insert|(?<!for )update|delete|merge|into|nextval|setval|pg_terminate\w+)\b", re.IGNORECASE
)


def is_sql(text: str) -> bool:
    code = _code_of(text)
    return bool(_READS.match(code) or _WRITES.match(code))


def only_reads(text: str) -> bool:
    statements = filter(str.strip, _code_of(text).split(";"))
    return all(_READS.match(each) and not _WRITES_WITHIN.search(each) for each in statements)


def _code_of(text: str) -> str:
    """Without comments, and with a blank for each quoted name or value."""
    return " ".join(_NOT_CODE.sub(lambda found: " " if found[0][0] in "-/" else "_", text).split())
