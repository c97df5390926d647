"""Puts an expected value into words, as the rule that it is."""

import json
from functools import partial
from typing import Any

from evalkit.matching.matchers import matcher_name
from evalkit.text import as_text


def has_a_rule(expected: Any) -> bool:
    inner = expected.values() if isinstance(expected, dict) else expected if isinstance(expected, list) else ()
    return bool(matcher_name(expected)) or any(map(has_a_rule, inner))


def described(expected: Any, *, quoted: bool = False) -> str:
    """`quoted` writes text as JSON does, which it always is inside an object or a list."""
    if name := matcher_name(expected):
        return _rule(name, expected, quoted)
    if not has_a_rule(expected):
        return json.dumps(expected, ensure_ascii=False) if quoted else as_text(expected)
    inner = partial(_as_a_part, quoted=True)
    if isinstance(expected, list):
        return f"[{', '.join(map(inner, expected))}]"
    return "{" + ", ".join(f"{inner(key)}: {inner(value)}" for key, value in expected.items()) + "}"


def _as_a_part(expected: Any, *, quoted: bool) -> str:
    text = described(expected, quoted=quoted)
    return f"({text})" if matcher_name(expected) in ("$any_of", "$any_order", "$bfcl", "$not") else text


def _rule(name: str, expected: Any, quoted: bool) -> str:
    operand, part = expected[name], partial(_as_a_part, quoted=quoted)
    match name:
        case "$any_of":
            return " or ".join(map(part, operand))
        case "$bfcl":
            return " or ".join("nothing" if each == "" else part(each) for each in operand)
        case "$optional":
            return f"{part(operand)} (optional)"
        case "$not":
            return f"anything but {part(operand)}"
        case "$any_order":
            return f"{', '.join(map(part, operand))}, in any order"
        case "$pair" if matcher_name(operand[0]) == "$optional":  # the label need not be stated
            return described(operand[1])
        case "$pair":
            return f"{part(operand[0])}: {described(operand[1])}"
        case "$contains":
            return f'text that contains "{as_text(operand)}"'
        case "$regex":
            such_as = f'"{expected["$example"]}" or any other' if "$example" in expected else "a"
            return f"{such_as} match of /{operand}/"
        case "$date" | "$time":
            return f"the {name[1:]} {operand}"
    tolerance = f" ± {expected['$tolerance']}" if expected.get("$tolerance") else ""
    return f"{as_text(operand)}{tolerance} {expected.get('$unit', '')}".strip()
