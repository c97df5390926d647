"""Where an address can hold a secret."""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import urlsplit

REDACTED = "[REDACTED]"
_PUBLIC_PARAMETERS = ("alt", "api-version", "beta")
_NAMED_IN_A_PATH = ("deployments", "models", "projects", "locations")
_SHORTEST_KEY_IN_A_PATH = 16


def without_credentials(url: str) -> str:
    """Less its user, its password, and the values in its query."""
    address, _, query = re.sub(r"(?<=//)[^/?#]*@", "", url).partition("?")
    parameters = (each.partition("=") for each in query.split("&") if each)
    kept = (
        f"{name}={value if name in _PUBLIC_PARAMETERS else REDACTED}" if sign else REDACTED
        for name, sign, value in parameters
    )
    return f"{address}?{'&'.join(kept)}" if query else address


def secrets_in(url: str) -> Iterator[str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        yield url
        return
    yield parts.password or parts.username or ""
    yield from (
        each.split("=", 1)[-1] for each in parts.query.split("&") if each.split("=")[0] not in _PUBLIC_PARAMETERS
    )
    for before, segment in pairwise(parts.path.split("/")):
        if len(segment) >= _SHORTEST_KEY_IN_A_PATH and re.search(r"\d", segment) and before not in _NAMED_IN_A_PATH:
            yield segment
