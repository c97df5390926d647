"""The secrets that this process's environment holds."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from evalkit.redaction.fields import holds_a_secret, placed_in
from evalkit.redaction.scanning import Scan
from evalkit.redaction.urls import secrets_in
from evalkit.redaction.values import looks_random

KEY_VARIABLES = (
    "OPENAI_API_KEY",
    "OPENAI_ADMIN_KEY",
    "AZURE_OPENAI_API_KEY",
    "AZURE_OPENAI_AD_TOKEN",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "GOOGLE_API_KEY",
    "GEMINI_API_KEY",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
)
_URL_VARIABLE = re.compile(
    r"(OPENAI|AZURE|ANTHROPIC|GOOGLE|GEMINI|AWS)_\w*(_URL|_BASE|ENDPOINT)|(HTTPS?|ALL)_PROXY|\w*WEBHOOK\w*",
    re.IGNORECASE,
)
_SAYS_IT_IS_ONE = re.compile(r"(TOKEN|SECRET|PASSWORD|_PAT)$", re.IGNORECASE)
_MENTIONS_ONE = re.compile(r"TOKEN|SECRET|PASS|(API|ACCESS)_?KEY|(^|_)PW(_|$)", re.IGNORECASE)
_IS_ABOUT_ONE = re.compile(r"_(ID|NAME|URL|URI|PATH|FILE|DIR|ARN|HASH)$|TOKENIZER|ASKPASS", re.IGNORECASE)


def in_the_environment() -> tuple[str, ...]:
    return _among(tuple(os.environ.items()))


@lru_cache(maxsize=1)
def _among(variables: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    return tuple(secret for name, value in variables for secret in _in_a_variable(name, value.strip()))


def _in_a_variable(name: str, value: str) -> Iterator[str]:
    inner = [value[start:end] for start, end in placed_in(Scan(value))]  # as in a database's address
    if _URL_VARIABLE.fullmatch(name):
        inner += secrets_in(value)
    yield from (*inner, *map(unquote, inner))
    is_one = name in KEY_VARIABLES or _SAYS_IT_IS_ONE.search(name) or holds_a_secret(name, value)
    if is_one and name != "PWD":
        yield value
    if _MENTIONS_ONE.search(name) and not _IS_ABOUT_ONE.search(name):
        yield from (
            each for each in map(str.strip, value.split(",")) if looks_random(each) and not each.startswith("/")
        )
