"""What a turn cost, from the user's own prices or from the list prices that ship with genai-prices."""

import datetime as dt
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

from evalkit.billing import Billing, Usage
from evalkit.models.model import Model, Price
from evalkit.trial import Turn

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

_VENDORS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google"}
_CLOUDS = {"azure": "azure", "vertex": "google", "bedrock": "aws"}
_CLOSED_MODELS = {"openai": r"gpt-(?!oss)|o\d", "anthropic": "claude-", "google": "gemini-"}
_COUNTS = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")

# What genai-prices lacks. A write costs 1.25 times plain input, unless it lasts longer.
_WRITE, _WRITE_FOR_1H, _WRITE_FOR_12H = 1.25, 2.0, 2.5
_IN_THE_US_ONLY = 1.1
_BILLS_ONE_SEARCH_A_PROMPT = re.compile(r"gemini-[12]\.")


class _Rates(Protocol):
    def of_tokens(self, usage: Usage, terms: dict[str, str], at: dt.datetime) -> float: ...

    def of_searches(self, billing: Billing, at: dt.datetime) -> float: ...


@dataclass(frozen=True)
class Pricer:
    """Gives a turn's cost in dollars, at one model's rates."""

    _rates: _Rates

    def __call__(self, turn: Turn, at: dt.datetime | None = None) -> float | None:
        """At the prices of that moment, or else today's. None where a count or a price is unknown."""
        if turn.input_tokens is None or turn.output_tokens is None:
            return None
        billing, at = turn.billing or Billing(), at or dt.datetime.now(dt.UTC)
        cost = self._rates.of_searches(billing, at) if billing.web_searches or billing.file_searches else 0.0
        for usage in _passes(turn, billing):
            if (pricer := pricer_for_traced(usage.model, "") if usage.model else self) is None:
                return None
            cost += pricer._rates.of_tokens(usage, billing.terms, at)
        return round(cost, 12)


def _passes(turn: Turn, billing: Billing) -> list[Usage]:
    """Each is priced apart, since a long prompt has dearer rates."""
    others = billing.other_passes
    sent, received, cached, written = (
        max((getattr(turn, name) or 0) - sum(getattr(each, name) for each in others), 0) for name in _COUNTS
    )
    lifetimes = min(billing.cache_write_1h_tokens, written), min(billing.cache_write_12h_tokens, written)
    return [Usage(max(sent, cached + written), received, cached, written, *lifetimes, billing.fallback_model), *others]


def pricer_for(model: Model) -> Pricer | None:
    """None where the price is unknown."""
    rates = _OwnRates(model.price) if model.price else _list_rates(model)
    return Pricer(rates) if rates else None


@lru_cache(maxsize=256)
def pricer_for_traced(name: str, provider: str) -> Pricer | None:
    """`provider` is a host or a name, as the trace gives it. An open model has a price only where its host is known."""
    host = provider if re.fullmatch(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}", provider) else "none.invalid"
    return pricer_for(Model(label=name, provider="openai", name=name, endpoint=f"https://{host}", compatible_host=True))


def set_costs(turn: Turn, pricer: Pricer | None, at: dt.datetime | None = None) -> None:
    turn.cost_usd = turn.uncached_cost_usd = pricer(turn, at) if pricer else None
    if pricer and turn.used_a_cache:
        billing = turn.billing or Billing()
        others = [Usage(each.input_tokens, each.output_tokens, model=each.model) for each in billing.other_passes]
        uncached = replace(turn, cached_tokens=0, cache_write_tokens=0, billing=replace(billing, other_passes=others))
        turn.uncached_cost_usd = pricer(uncached, at)


@dataclass(frozen=True)
class _OwnRates:
    """They are what the user pays, on whatever terms."""

    price: Price

    def of_tokens(self, usage: Usage, terms: dict[str, str], at: dt.datetime) -> float:
        price, longer = self.price, usage.cache_write_1h_tokens + usage.cache_write_12h_tokens
        fresh = usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens
        write_rate = price.input if price.cache_write is None else price.cache_write
        per_million = (
            fresh * price.input
            + usage.output_tokens * price.output
            + usage.cached_tokens * (price.input if price.cached_input is None else price.cached_input)
            + (usage.cache_write_tokens - longer) * write_rate
            + usage.cache_write_1h_tokens * max(write_rate, _WRITE_FOR_1H * price.input)
            + usage.cache_write_12h_tokens * max(write_rate, _WRITE_FOR_12H * price.input)
        )
        return per_million / 1e6

    def of_searches(self, billing: Billing, at: dt.datetime) -> float:
        return (billing.web_searches + billing.file_searches) * (self.price.search or 0) / 1000


@dataclass(frozen=True)
class _ListRates:
    found: "PriceCalculation"

    def of_tokens(self, usage: Usage, terms: dict[str, str], at: dt.datetime) -> float:
        from genai_prices.types import calc_unit_price

        priced = self._priced(
            at,
            terms,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=usage.cached_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            cache_write_1h_tokens=usage.cache_write_1h_tokens,
        )
        rates, cost = priced.model_price, float(priced.total_price)
        unlisted_1h = 0 if rates.cache_write_1h_mtok else usage.cache_write_1h_tokens
        for tokens, multiple in ((unlisted_1h, _WRITE_FOR_1H), (usage.cache_write_12h_tokens, _WRITE_FOR_12H)):
            if tokens and rates.cache_write_mtok:
                as_usual = float(calc_unit_price(rates.cache_write_mtok, tokens, usage.input_tokens, 10**6))
                cost += as_usual * (multiple / _WRITE - 1)
        return cost * _IN_THE_US_ONLY if terms.get("inference_geo") == "us" else cost

    def of_searches(self, billing: Billing, at: dt.datetime) -> float:
        searches = billing.web_searches
        if _BILLS_ONE_SEARCH_A_PROMPT.match(self.found.model.id):
            searches = min(searches, 1)
        return float(self._priced(at, {}, web_searches=searches, storage_searches=billing.file_searches).total_price)

    def _priced(self, at: dt.datetime, terms: dict[str, str], **counts: int) -> "PriceCalculation":
        import genai_prices

        usage, found = genai_prices.Usage(**counts), self.found
        return found.model.calc_price(usage, found.provider, genai_request_timestamp=at, price_context=terms)


def _list_rates(model: Model) -> _ListRates | None:
    if model.simulated or model.provider == "ollama" or not model.name:
        return None
    import genai_prices

    name, vendor = model.name, _CLOUDS.get(model.cloud or "") or _VENDORS[model.vendor]
    probe = genai_prices.Usage(input_tokens=1, output_tokens=1)
    try:
        return _ListRates(
            genai_prices.calc_price(probe, name, provider_api_url=model.endpoint or "https://none.invalid")
        )
    except LookupError:
        if model.compatible_host:  # behind a gateway, only a closed model costs what its vendor asks
            name = name.rpartition("/")[2]
            vendor = next((maker for maker, pattern in _CLOSED_MODELS.items() if re.match(pattern, name)), "")
    try:
        return _ListRates(genai_prices.calc_price(probe, name, provider_id=vendor or "none"))
    except LookupError:
        return None
