"""How each vendor's prompt cache behaves. The prices of reads and writes are in the price list."""

import re
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Caching:
    """Where sources differ, the smaller minimum and the shorter lifetime are taken."""

    is_automatic: bool  # or else only where the request asks
    minimum: int  # tokens of prefix
    lifetime_s: float  # since the last use, unless a longer one is paid for
    block: int = 1  # tokens, of which only whole ones are read


_BY_MODEL = {
    r"claude-(opus|fable)-5": Caching(False, 512, 300),
    r"claude-opus-4[-.]7": Caching(False, 2048, 300),
    r"claude-(opus-4[-.][56]|haiku-4[-.]5)": Caching(False, 4096, 300),
    r"claude-": Caching(False, 1024, 300),
    r"gpt-(5\.[6-9]|[6-9])": Caching(True, 1024, 1800, 128),
    r"gpt-(4o|4\.1|5)|(^|/)o[134]\b|codex": Caching(True, 1024, 300, 128),
    r"gemini-(2\.5|[3-9])": Caching(True, 1024, 300),
    r"deepseek|grok-": Caching(True, 64, 300),
}


@lru_cache(maxsize=256)
def caching_of(model: str) -> Caching | None:
    """None for a model that is not known to have a cache."""
    return next((each for pattern, each in _BY_MODEL.items() if re.search(pattern, model.lower())), None)
