"""What the two detectors of lost caching share: what a request could have read, and words for what changed."""

from evalkit.billing import Billing
from evalkit.profiling.bill import Charge
from evalkit.profiling.preamble import Difference, Preamble, changed_span
from evalkit.text import as_text, shorten
from evalkit.waste.examined import Examined

LEAST_LOST = 256  # tokens. Hosts cache in blocks of 128
_BEFORE, _SHOWN = 30, 80  # characters of a line that changed


def idle_s(earlier: Charge, later: Charge) -> float:
    """Zero where the trace has no times."""
    return later.turn.sent_at - earlier.turn.sent_at if later.turn.sent_at and earlier.turn.sent_at else 0


def lifetime_of_writes(charge: Charge) -> float | None:
    """None if it wrote nothing that it paid for."""
    billing = charge.turn.billing or Billing()
    if not (charge.turn.cache_write_tokens and charge.caching):
        return None
    return (
        12 * 3600
        if billing.cache_write_12h_tokens
        else 3600
        if billing.cache_write_1h_tokens
        else charge.caching.lifetime_s
    )


def nearest_neighbour(conversation: Examined, first: Charge) -> tuple[Preamble, Difference | None] | None:
    """A preamble like its own that another conversation would have left in the cache, and how its own differs."""
    if not first.caching or first.held.preamble < first.caching.minimum:
        return None
    own, lifetime = conversation.surroundings.preamble_at(1), lifetime_of_writes(first) or first.caching.lifetime_s
    recent = [each for each, seconds in conversation.surroundings.neighbours if seconds <= lifetime and each.tokens]
    if own in recent:
        return own, None
    differences = ((each, own.difference_from(each)) for each in recent)
    return next((pair for pair in differences if pair[1] and pair[1].is_small), None)


def place_of(difference: Difference) -> str:
    return f"the tool {difference.tool}" if difference.tool else f"line {difference.line} of the system prompt"


def change_between(conversation: Examined, old: Preamble, new: Preamble) -> str:
    if list(old.tools) == list(new.tools):
        return first_change(conversation, old.system, new.system)
    before, after = ([tool["name"] for tool in each.tools] for each in (old, new))
    if before == after:
        return first_change(conversation, as_text(old.tools), as_text(new.tools))
    added, removed = sorted({*after} - {*before}), sorted({*before} - {*after})
    said = (
        f"{verb} {shorten(', '.join(names), _SHOWN)}."
        for verb, names in (("Added", added), ("Removed", removed))
        if names
    )
    return " ".join(said) or "The tools came in another order."


def first_change(conversation: Examined, old: str, new: str) -> str:
    old, new = map(conversation.surroundings.redact, (old, new))
    if old == new:
        return "A secret in it changed."
    start = changed_span(old, new)[0]
    line_start = new.rfind("\n", 0, start) + 1
    opening = line_start if start - line_start < _SHOWN - _BEFORE else start - _BEFORE
    before, after = (
        "…" * (opening > line_start) + shorten(text[opening:].partition("\n")[0], _SHOWN) for text in (old, new)
    )
    return f'"{before}" became "{after}".'
