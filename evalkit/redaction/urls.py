"""Where the address of a model or a server can hold a secret."""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from urllib.parse import urlsplit

from evalkit.redaction.values import REDACTED, is_a_stand_in, looks_random

_PUBLIC_PARAMETERS = ("alt", "api-version", "beta")
_NAMED_IN_A_PATH = ("deployments", "models", "projects", "locations")
_SHORTEST_KEY_IN_A_PATH = 16
_CALLED_A_KEY = re.compile(r"(?:^|[-_])(?:sk|key|token|secret)[-_]")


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
    yield from _keys_in(parts.path)


@lru_cache(maxsize=256)
def public_label(label: str) -> str:
    """A model's name in reports and file names. A few letters of a key's hash keep two such addresses apart."""
    for key in _keys_in(label.partition("://")[2].partition("/")[2]):
        label = label.replace(key, f"{REDACTED[:-1]}:{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:4]}]")
    return label


def _keys_in(path: str) -> Iterator[str]:
    for before, segment in pairwise(["", *path.split("/")]):
        could_be = len(segment) >= _SHORTEST_KEY_IN_A_PATH and before not in _NAMED_IN_A_PATH
        if could_be and not is_a_stand_in(segment) and (looks_random(segment) or _CALLED_A_KEY.search(segment)):
            yield segment
