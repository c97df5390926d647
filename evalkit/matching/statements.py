"""What an English text asserts, in sentences and clauses, and which of those deny something."""

import re

NOT = r"(?:n['’]t|\bnot|\bno|\bcannot|\bnever|\bunable|\bwithout|\bneither|\bnor|\bnothing|\bnone)\b"
_ASSERTS_NOTHING = re.compile(r"\?[^\w?]*$|\b(hesitate|worry)\b")
_A_CONDITION = re.compile(r"\b(?:if|once|whether|unless)\b")
_A_LABEL_DENIED = re.compile(r"(?<![-\w])([a-z][a-z ]{0,40}): *(?:no|none|not \w+|0)\b(?![:.]\d|-)")
_DENYING_PREFIX = re.compile(r"\b(?:in|un|non-?)(eligible|available|insured|refundable|changed|paid)\b")
_BETWEEN_CLAUSES = re.compile(
    r"[.,](?!\d)|[;:!()\n—–]| - |\b(?:but|so|though|although|however|because|since|and|while|which)\b"
)


def statements(text: str) -> list[str]:
    """In lower case. "Insurance: No" and "uninsured" become "no …" and "not …"."""
    plain = _DENYING_PREFIX.sub(r"not \1,", _A_LABEL_DENIED.sub(r"no \1", text.lower().replace("*", "")))
    return list(filter(None, map(_asserted, re.split(r"(?<=[.!?])\s+|\n", plain))))


def sentences_in(text: str) -> list[str]:
    """As written. A semicolon or a line's end ends one too."""
    return re.split(r"(?<=[.!?;])\s+|\n", text)


def _asserted(sentence: str) -> str:
    """Nothing of a question. Of a sentence with a condition, only a denial before it."""
    head, *conditions = _A_CONDITION.split(sentence)
    return "" if _ASSERTS_NOTHING.search(sentence) or (conditions and not is_denied(head)) else head


def clauses(sentences: list[str]) -> list[str]:
    return _BETWEEN_CLAUSES.split("\n".join(sentences))


def is_denied(clause: str) -> bool:
    return bool(re.search(NOT, clause))
