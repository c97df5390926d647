"""What a turn cost, from the user's own prices or from the list prices that ship with genai-prices."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from evalkit.providers.models import PROVIDERS, Model, Price
from evalkit.trace import Turn

Pricer = Callable[[Turn], float | None]
_VENDORS = {"openai": "openai", "anthropic": "anthropic", "google-genai": "google"}
_CLOUDS = {"azure": "azure", "vertex": "google", "bedrock": "aws"}
_CLOSED_MODELS = {"openai": r"gpt-(?!oss)|o\d", "anthropic": "claude-", "google": "gemini-"}


def pricer_for(model: Model) -> Pricer | None:
    """None where the price is unknown."""
    return _pricer(_own_price(model.price) if model.price else _list_price(model))


@lru_cache(maxsize=256)
def pricer_for_traced(name: str, provider: str) -> Pricer | None:
    """`provider` is a host or a name, as the trace gives it. An open model has a price only where its host is known."""
    host = provider if re.fullmatch(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}", provider) else "none.invalid"
    return pricer_for(Model(label=name, provider="openai", name=name, endpoint=f"https://{host}", compatible_host=True))


def _pricer(price_tokens: Callable[[int, int, int, int], float] | None) -> Pricer | None:
    if price_tokens is None:
        return None

    def price(turn: Turn) -> float | None:
        if turn.input_tokens is None or turn.output_tokens is None:
            return None
        cached, written = turn.cached_tokens or 0, turn.cache_write_tokens or 0
        return round(price_tokens(max(turn.input_tokens, cached + written), turn.output_tokens, cached, written), 12)

    return price


def set_costs(turn: Turn, pricer: Pricer | None) -> None:
    turn.cost_usd = turn.uncached_cost_usd = pricer(turn) if pricer else None
    if pricer and turn.used_a_cache:
        turn.uncached_cost_usd = pricer(replace(turn, cached_tokens=0, cache_write_tokens=0))


def _own_price(price: Price) -> Callable[[int, int, int, int], float]:
    cached_rate = price.input if price.cached_input is None else price.cached_input
    write_rate = price.input if price.cache_write is None else price.cache_write
    return lambda sent, received, cached, written: (
        (
            (sent - cached - written) * price.input
            + received * price.output
            + cached * cached_rate
            + written * write_rate
        )
        / 1e6
    )


def _list_price(model: Model) -> Callable[[int, int, int, int], float] | None:
    if model.simulated or model.provider == "ollama" or not model.name:
        return None
    from genai_prices import Usage, calc_price

    name, vendor = model.name, _CLOUDS.get(model.cloud or "") or _VENDORS[PROVIDERS[model.provider].sdk]
    probe = Usage(input_tokens=1, output_tokens=1)
    try:
        found = calc_price(probe, model.name, provider_api_url=model.endpoint or "https://none.invalid")
    except LookupError:
        if model.compatible_host:  # behind a gateway, only a closed model costs what its vendor asks
            name = name.rpartition("/")[2]
            vendor = next((maker for maker, pattern in _CLOSED_MODELS.items() if re.match(pattern, name)), "")
        try:
            found = calc_price(probe, name, provider_id=vendor or "none")
        except LookupError:
            return None

    def price(sent: int, received: int, cached: int, written: int) -> float:
        usage = Usage(input_tokens=sent, output_tokens=received, cache_read_tokens=cached, cache_write_tokens=written)
        return float(found.model_price.calc_price(usage)["total_price"])

    return price
