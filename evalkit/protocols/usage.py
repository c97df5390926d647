"""Reads what else a response says of its price. The vendors' names differ, and gateways pass on any of them."""

from typing import Any

from evalkit.billing import Billing, Usage
from evalkit.json_values import Json
from evalkit.trial import Turn

_PLAIN = Billing()
_USUAL_TERMS = ("standard", "default", "auto", "on_demand", "global", "not_available", "unspecified", "none", "")


def add_billing(turn: Turn, usage: Json, *, tier: Any = None, web_searches: int = 0, file_searches: int = 0) -> None:
    """After the turn has the counts at the top of its usage."""
    tier = tier or usage.get("service_tier") or usage.get("serviceTier") or usage.get("trafficType")
    tier = str(tier).lower().removeprefix("on_demand_")
    speed, place = str(usage.get("speed")).lower(), str(usage.get("inference_geo")).lower()
    terms = {"processing" if tier == "batch" else "service_tier": tier, "speed": speed, "inference_geo": place}
    by_lifetime = _at(usage, "input_tokens_details", "cache_write_tokens_details")
    billing = Billing(
        _written_for_an_hour(usage),
        by_lifetime.get("ttl_12h_tokens") or 0,
        web_searches or _at(usage, "server_tool_use").get("web_search_requests") or 0,
        file_searches,
        {name: value for name, value in terms.items() if value not in _USUAL_TERMS},
    )
    if turn.input_tokens is not None and usage.get("iterations"):
        _add_other_passes(turn, billing, usage["iterations"])
    turn.billing = billing if billing != _PLAIN else None


def _add_other_passes(turn: Turn, billing: Billing, iterations: list[Json]) -> None:
    """Anthropic's top counts leave out compactions, advisors, and attempts that a model declined."""
    fallbacks = (each.get("model") for each in iterations if each.get("type") == "fallback_message")
    billing.fallback_model = fallback = next(fallbacks, None)
    for each in iterations:
        # One that declined before any output is billed only for some causes.
        declined_partway = fallback and each.get("model") != fallback and each.get("output_tokens")
        if each.get("type") in ("compaction", "advisor_message") or declined_partway:
            read, written = each.get("cache_read_input_tokens") or 0, each.get("cache_creation_input_tokens") or 0
            sent, received = (each.get("input_tokens") or 0) + read + written, each.get("output_tokens") or 0
            other = Usage(sent, received, read, written, _written_for_an_hour(each), model=each.get("model"))
            billing.other_passes.append(other)
            for name in ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens"):
                setattr(turn, name, (getattr(turn, name) or 0) + getattr(other, name))


def _written_for_an_hour(usage: Json) -> int:
    of_a_gateway = _at(usage, "prompt_tokens_details", "cache_creation_token_details")
    return (_at(usage, "cache_creation") or of_a_gateway).get("ephemeral_1h_input_tokens") or 0


def _at(fields: Json, *path: str) -> Json:
    for name in path:
        fields = inner if isinstance(inner := fields.get(name), dict) else {}
    return fields
