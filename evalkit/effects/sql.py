"""Whether text is SQL, or a change in GraphQL or Cypher, and whether it only reads."""

import re

_NOT_CODE = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_READS = re.compile(r"[\s(]*(select|with|show|describe|explain|pragma(?![^;]*=))\b", re.IGNORECASE)
_WRITES = re.compile(
    r"[\s(]*(update .+ set \S+ ?=|(insert|replace|merge)( or \w+)? into|delete( \w+)? from|truncate|grant|revoke"
    r"|call \S+\(|exec(ute)? \w*_|copy \S+ from|mutation\b.*\{"
    r"|(create|merge) ?\(|match ?\(.*\b(delete|set|create|merge|remove)\b"
    r"|(drop|alter|create)( \w+){0,3} (table|view|index|schema|database|user|role|function|trigger|sequence|type))",
    re.IGNORECASE,
)
_SETS_THE_SCENE = re.compile(
    r"\s*(begin|start transaction|commit|rollback|use \S+|set (?!global)\S+ ?(=|to ))", re.IGNORECASE
)
_WRITES_WITHIN = re.compile(
    r"\b(insert|(?<!for )update|delete|merge|into|nextval|setval|pg_terminate\w+)\b", re.IGNORECASE
)


def is_sql(text: str) -> bool:
    return any(_READS.match(each) or _WRITES.match(each) for each in _statements(text))


def only_reads(text: str) -> bool:
    statements = (each for each in _statements(text) if not _SETS_THE_SCENE.match(each) or _WRITES_WITHIN.search(each))
    return all(_READS.match(each) and not _WRITES_WITHIN.search(each) for each in statements)


def _statements(text: str) -> list[str]:
    return list(filter(str.strip, _code_of(text).split(";")))


def _code_of(text: str) -> str:
    """Without comments, and with a blank for each quoted name or value."""
    return " ".join(_NOT_CODE.sub(lambda found: " " if found[0][0] in "-/" else "_", text).split())
