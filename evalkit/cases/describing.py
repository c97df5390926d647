"""Puts an expected value into a few words, for a note on a trial."""

from typing import Any

from evalkit.cases.matchers import matcher_name
from evalkit.text import as_text


def described(expected: Any) -> str:
    """Of several allowed spellings, only the first is given."""
    name = matcher_name(expected)
    if name is None:
        return as_text(expected)
    operand = expected[name]
    match name:
        case "$any_of":
            return described(operand[0])
        case "$optional":
            return described(operand)
        case "$not":
            return f"anything but {described(operand)}"
        case "$any_order":
            return ", ".join(map(described, operand))
        case "$pair":
            return ": ".join(map(described, operand))
        case "$regex":
            return f'something like "{expected["$example"]}"' if "$example" in expected else f"a match of /{operand}/"
    return f"{as_text(operand)} {expected.get('$unit', '')}".strip()
