"""Keeps keys out of everything that is written or shown."""

import json
import os
import re
from collections.abc import Iterable

from evalkit.transport.exchange import Exchange

KEY_VARIABLES = (
    "OPENAI_API_KEY",
    "OPENAI_ADMIN_KEY",
    "AZURE_OPENAI_API_KEY",
    "AZURE_OPENAI_AD_TOKEN",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "GOOGLE_API_KEY",
    "GEMINI_API_KEY",
)
PLACEHOLDER_KEY = "evalkit-sends-no-key"
# Replacing a stand-in such as "none" or "anything" would damage ordinary text.
_SHORTEST_KEY, _SHORTEST_PLAIN_KEY = 8, 12
_CREDENTIAL_HEADER = re.compile("auth|key|token|secret|cookie|passw")


class Redactor:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._secrets: set[str] = set()
        self._header_names: dict[str, bool] = {}
        for secret in (*secrets, *(os.environ.get(name, "") for name in KEY_VARIABLES)):
            self.add(secret)

    def add(self, secret: str) -> None:
        secret = secret.strip().removeprefix("Bearer ")
        is_stand_in = len(secret) < (_SHORTEST_PLAIN_KEY if secret.isalpha() or secret.isdigit() else _SHORTEST_KEY)
        if not is_stand_in and secret != PLACEHOLDER_KEY and secret not in self._secrets:
            self._secrets |= {secret, json.dumps(secret)[1:-1], secret.replace("/", "\\\\/")}

    def learn(self, exchange: Exchange) -> None:
        """Note the credentials that an SDK sent, such as a token that it fetched itself."""
        for name, value in exchange.request_headers.items():
            if name not in self._header_names:
                self._header_names[name] = bool(_CREDENTIAL_HEADER.search(name)) and "idempotency" not in name
            if self._header_names[name]:
                self.add(value)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[REDACTED]")
        return text
