"""Tells a value that could be a secret from a word, a path, or a stand-in that someone typed in its place."""

import re

REDACTED = "[REDACTED]"
PLACEHOLDER = re.compile(r"\[REDACTED(?:-\d+)?\]")
PLACEHOLDER_KEY = "evalkit-sends-no-key"

# Replacing a stand-in such as "none" or "lm-studio" would damage ordinary text.
_STAND_IN = re.compile(
    r"(?:(?:sk|api|key|token|no|not|none|null|needed|required|optional|used|unused|your|my|here|any|anything|dummy|fake"
    r"|placeholder|empty|local|host|lm|studio|ollama|llama|cpp|file|vllm|litellm|openai|ai|test|model|jan|text"
    r"|generation|webui|change|me|abc|1234?|x|pass|word|secret|string|str|true|false|example|hidden|redacted)[-_. ]?)+",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"\$(?:[{(][\w{}():.-]*|[A-Z_][A-Z0-9_]*|(?:[A-Z][a-z]+)+)|<.*>|\{.*\}|%.*[%s]|[*•.…]+|(?:[a-z]+://|[~.]{0,2}/)[\w./-]*\.\w{2,5}\b.*"
)
_RUN = re.compile(r"[A-Za-z0-9]{8,}")
_WORDS = re.compile(r"(?:[A-Z]?[a-z]{2,19}(?![a-z]))+\d{0,2}|[A-Z]{1,15}\d{0,2}|\d{1,9}")
_LONGEST_STAND_IN = 64


def is_a_stand_in(value: str) -> bool:
    """It names a secret, points to one, or shows where one was."""
    if value == PLACEHOLDER_KEY or REDACTED[:-1] in value:
        return True
    return bool(_REFERENCE.fullmatch(value) or (len(value) <= _LONGEST_STAND_IN and _STAND_IN.fullmatch(value)))


def looks_random(value: str) -> bool:
    """Some stretch of it is no word, name, date or version."""
    return any(not _WORDS.fullmatch(run) for run in _RUN.findall(value))


def is_distinctive(value: str) -> bool:
    """Wherever else it stands, that is no accident."""
    has_both = bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))
    return len(value) >= 8 and (has_both or looks_random(value))
