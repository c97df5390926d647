"""Keeps keys out of everything that is written or shown."""

import json
import operator
import os
import re
from collections.abc import Iterable, Mapping
from itertools import takewhile
from urllib.parse import unquote

from evalkit.redaction.urls import REDACTED, secrets_in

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
PLACEHOLDER_KEY = "evalkit-sends-no-key"
_URL_VARIABLE = re.compile(
    r"(OPENAI|AZURE|ANTHROPIC|GOOGLE|AWS)_\w*(BASE_URL|ENDPOINT)|(HTTPS?|ALL)_PROXY", re.IGNORECASE
)
_CREDENTIAL_HEADER = re.compile("auth|key|token|secret|cookie|passw")
# Replacing a stand-in such as "none" or "lm-studio" would damage ordinary text.
_SHORTEST_KEY, _SHORTEST_PLAIN_KEY = 8, 12
_STAND_IN = re.compile(
    r"(?:(?:sk|api|key|token|no|not|none|needed|required|used|unused|your|my|here|any|anything|dummy|fake|placeholder"
    r"|empty|local|host|lm|studio|ollama|llama|cpp|file|vllm|litellm|openai|ai|test|model|jan|text|generation|webui"
    r"|change|me|abc|1234?|x{3})[-_. ]?)+",
    re.IGNORECASE,
)
_CUT = re.compile(r"…|\\u2026|\.\.\.")
_SHORTEST_CUT_KEY, _LONGEST_PUBLIC_PREFIX = 6, 20


def is_credential(header: str) -> bool:
    return bool(_CREDENTIAL_HEADER.search(header.lower())) and "idempotency" not in header.lower()


def _in_the_environment() -> list[str]:
    in_urls = [each for name, url in os.environ.items() if _URL_VARIABLE.fullmatch(name) for each in secrets_in(url)]
    return [*(os.environ.get(name, "") for name in KEY_VARIABLES), *in_urls, *map(unquote, in_urls)]


class Redactor:
    def __init__(self, secrets: Iterable[str] = (), *, from_environment: bool = True) -> None:
        self._secrets: list[str] = []  # the longest first, since one may hold another
        self._seen: set[str] = set()
        self._header_names: dict[str, bool] = {}
        for secret in (*secrets, *(_in_the_environment() if from_environment else ())):
            self.add(secret)

    def add(self, secret: str) -> None:
        secret = secret.strip().removeprefix("Bearer ")
        if secret in self._seen:
            return
        self._seen.add(secret)
        is_short = len(secret) < (_SHORTEST_PLAIN_KEY if secret.isalpha() or secret.isdigit() else _SHORTEST_KEY)
        if not (is_short or secret == PLACEHOLDER_KEY or _STAND_IN.fullmatch(secret)):
            spellings = {secret, json.dumps(secret)[1:-1], secret.replace("/", "\\\\/")}
            self._secrets = sorted({*self._secrets, *spellings}, key=len, reverse=True)

    def learn(self, headers: Mapping[str, str]) -> None:
        """Note the credentials that an SDK sent, such as a token that it fetched itself."""
        for name, value in headers.items():
            if name not in self._header_names:
                self._header_names[name] = is_credential(name)
            # A signature is new for each request and holds no secret, and keeping them all would slow every write.
            if self._header_names[name] and not value.startswith("AWS4-"):
                self.add(value)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, REDACTED)
        for secret in self._secrets:
            if secret[:_SHORTEST_CUT_KEY] in text:
                text = _without_cut_copies(secret, text)
            if len(secret) >= _LONGEST_PUBLIC_PREFIX and secret[-_SHORTEST_PLAIN_KEY:] in text:  # its start was cut
                for start in range(1, len(secret) - _SHORTEST_PLAIN_KEY + 1):
                    text = text.replace(secret[start:], REDACTED)
        return text


def _without_cut_copies(secret: str, text: str) -> str:
    """A long message is cut, by evalkit or by its sender, and the cut may fall inside a key."""
    first, *rest = text.split(start := secret[:_SHORTEST_CUT_KEY])
    kept = [first]
    for after in rest:
        shared = sum(takewhile(bool, map(operator.eq, secret[len(start) :], after)))
        is_cut = _CUT.match(after, shared) or len(start) + shared >= max(len(secret) / 2, _LONGEST_PUBLIC_PREFIX)
        kept.append(REDACTED + after[shared:] if is_cut else start + after)
    return "".join(kept)
