"""What a turn cost, from the user's own prices or from the list prices that ship with genai-prices."""

import bisect
import datetime as dt
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

from evalkit.billing import Billing, TokenRates, Usage
from evalkit.models.model import Model, Price
from evalkit.trial import Turn

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

_VENDORS = {"openai": "openai", "anthropic": "anthropic", "gemini": "google"}
_CLOUDS = {"azure": "azure", "vertex": "google", "bedrock": "aws"}
_CLOSED_MODELS = {"openai": r"gpt-(?!oss)|o\d", "anthropic": "claude-", "google": "gemini-"}
# What traces call a provider, and what genai-prices does.
_PROVIDERS = {
    **dict.fromkeys(("aws.bedrock", "aws", "bedrock", "amazon-bedrock", "bedrock_converse"), "aws"),
    **dict.fromkeys(("mistral_ai", "mistralai", "mistral"), "mistral"),
    **dict.fromkeys(("x_ai", "x-ai", "xai"), "x-ai"),
    **dict.fromkeys(("together_ai", "together"), "together"),
    **dict.fromkeys(("fireworks_ai", "fireworks"), "fireworks"),
    **{name: name for name in ("deepseek", "groq", "cohere", "perplexity", "openrouter", "cerebras", "moonshotai")},
}
SIMULATED_PRICE = Price(input=1, output=5, cached_input=0.1, cache_write=1.25)  # made up
_PLAIN = Billing()
_COUNTS = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")

# What genai-prices lacks. A write costs 1.25 times plain input, unless it lasts longer.
_WRITE, _WRITE_FOR_1H, _WRITE_FOR_12H = 1.25, 2.0, 2.5
_IN_THE_US_ONLY = 1.1
_BILLS_ONE_SEARCH_A_PROMPT = re.compile(r"gemini-[12]\.")


class _Rates(Protocol):
    def for_a_prompt(self, size: int, terms: dict[str, str], at: dt.datetime) -> TokenRates: ...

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
            cost += pricer._rates.for_a_prompt(usage.input_tokens, billing.terms, at).of(usage)
        return round(cost, 12)

    def rates_for(self, turn: Turn, at: dt.datetime | None = None) -> TokenRates:
        terms = turn.billing.terms if turn.billing else {}
        return self._rates.for_a_prompt(turn.input_tokens or 0, terms, at or dt.datetime.now(dt.UTC))


def _passes(turn: Turn, billing: Billing) -> list[Usage]:
    """Each is priced apart, since a long prompt has dearer rates."""
    others, counts = billing.other_passes, [getattr(turn, name) or 0 for name in _COUNTS]
    for other in others:
        counts = [count - getattr(other, name) for count, name in zip(counts, _COUNTS, strict=True)]
    sent, received, cached, written = [max(count, 0) for count in counts]
    lifetimes = min(billing.cache_write_1h_tokens, written), min(billing.cache_write_12h_tokens, written)
    return [Usage(max(sent, cached + written), received, cached, written, *lifetimes, billing.fallback_model), *others]


def pricer_for(model: Model) -> Pricer | None:
    """None where the price is unknown."""
    price = model.price or (SIMULATED_PRICE if model.simulated else None)
    rates = _OwnRates(price) if price else _list_rates(model)
    return Pricer(rates) if rates else None


@lru_cache(maxsize=256)
def pricer_for_traced(name: str, provider: str) -> Pricer | None:
    """`provider` is a host or a name, as the trace gives it. An open model has a price only where its host is known."""
    if name.startswith("simulated-"):
        return Pricer(_OwnRates(SIMULATED_PRICE))
    from_its_name, _, bare_name = name.partition("/")  # as LiteLLM writes it
    for said, model in ((provider, name), (provider, bare_name), (from_its_name, bare_name)):
        if said.lower() in _PROVIDERS and (rates := _rates_at(_PROVIDERS[said.lower()], model)):
            return Pricer(rates)
    host = provider if re.fullmatch(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}", provider) else "none.invalid"
    return pricer_for(Model(label=name, provider="openai", name=name, endpoint=f"https://{host}", compatible_host=True))


def set_costs(turn: Turn, pricer: Pricer | None, at: dt.datetime | None = None) -> TokenRates | None:
    """Gives the rates of its own pass."""
    turn.cost_usd = turn.uncached_cost_usd = None
    if pricer is None or turn.input_tokens is None or turn.output_tokens is None:
        return None
    rates, billing = pricer.rates_for(turn, at), turn.billing or _PLAIN
    if billing.other_passes or billing.fallback_model or billing.web_searches or billing.file_searches:
        others = [Usage(each.input_tokens, each.output_tokens, model=each.model) for each in billing.other_passes]
        uncached = replace(turn, cached_tokens=0, cache_write_tokens=0, billing=replace(billing, other_passes=others))
        turn.cost_usd, turn.uncached_cost_usd = pricer(turn, at), pricer(uncached, at)
    else:
        turn.cost_usd = round(rates.of(_passes(turn, billing)[0]), 12)
        turn.uncached_cost_usd = round(rates.of(Usage(max(turn.input_tokens, 0), max(turn.output_tokens, 0))), 12)
    return rates


@dataclass(frozen=True)
class _OwnRates:
    """They are what the user pays, on whatever terms."""

    price: Price

    def for_a_prompt(self, size: int, terms: dict[str, str], at: dt.datetime) -> TokenRates:
        price = self.price
        read, write = (price.input if each is None else each for each in (price.cached_input, price.cache_write))
        longer = (max(write, multiple * price.input) for multiple in (_WRITE_FOR_1H, _WRITE_FOR_12H))
        return TokenRates(*(each / 1e6 for each in (price.input, price.output, read, write, *longer)))

    def of_searches(self, billing: Billing, at: dt.datetime) -> float:
        return (billing.web_searches + billing.file_searches) * (self.price.search or 0) / 1000


@dataclass(frozen=True)
class _ListRates:
    found: "PriceCalculation"
    _known: dict[tuple[object, ...], TokenRates] = field(default_factory=dict, compare=False)
    _tiers: dict[object, list[int]] = field(default_factory=dict, compare=False)  # where each starts

    def for_a_prompt(self, size: int, terms: dict[str, str], at: dt.datetime) -> TokenRates:
        """Kept for each list of prices and each tier, since genai-prices takes longer than all else in an audit."""
        prices = self.found.model.get_prices(at, terms)
        which = (at.date(), *terms.items()) if terms else id(prices)
        if which not in self._tiers:
            self._tiers[which] = sorted(
                tier.start for each in vars(prices).values() for tier in getattr(each, "tiers", ())
            )
        key = which, bisect.bisect_left(self._tiers[which], size)
        if key not in self._known:
            self._known[key] = self._asked_for(max(size, 1), terms, at)
        return self._known[key]

    def _asked_for(self, size: int, terms: dict[str, str], at: dt.datetime) -> TokenRates:
        request = self._priced(at, terms, input_tokens=0, output_tokens=0)

        def rate(**counts: int) -> float:
            return float(
                (self._priced(at, terms, input_tokens=size, **counts).total_price - request.total_price) / size
            )

        plain, write, listed = rate(), rate(cache_write_tokens=size), request.model_price
        for_1h, for_12h = (
            write * each / _WRITE if listed.cache_write_mtok else write for each in (_WRITE_FOR_1H, _WRITE_FOR_12H)
        )
        if listed.cache_write_1h_mtok:
            for_1h = rate(cache_write_tokens=size, cache_write_1h_tokens=size)
        rates = plain, rate(output_tokens=size) - plain, rate(cache_read_tokens=size), write, for_1h, for_12h
        multiple = _IN_THE_US_ONLY if terms.get("inference_geo") == "us" else 1
        return TokenRates(*(each * multiple for each in (*rates, float(request.total_price))))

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
    if model.provider == "ollama" or not model.name:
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
    return _rates_at(vendor or "none", name)


def _rates_at(provider: str, name: str) -> _ListRates | None:
    import genai_prices

    try:
        return _ListRates(
            genai_prices.calc_price(genai_prices.Usage(input_tokens=1, output_tokens=1), name, provider_id=provider)
        )
    except LookupError:
        return None
