"""A prefix that is sent again and again, and never cached."""

import itertools
from collections.abc import Iterator, Sequence

from evalkit.profiling.bill import Change, Charge
from evalkit.text import shorten
from evalkit.trial import Opportunity
from evalkit.waste.cache_losses import LEAST_LOST, change_between, idle_s, nearest_neighbour, place_of
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind
from evalkit.waste.tally import Tallies

NOT_ASKED, NOT_GIVEN, AND_CHANGING = (
    "it is not asked for",
    "the host gives none",
    "it is not asked for, and the prompt changes",
)
ONLY_THE_START = "it is asked for only at the start"

NO_CACHE = Kind(
    "no_cache",
    "The same text is paid for in full again and again in {where}. Caching it {would} save",
    "",
    "Ask for caching: put `cache_control` on the end of the system prompt and on the newest message.",
    "Caching is switched off or lost on the way. Look for it in the agent's settings, and at any gateway.",
    tested_with=("cache",),
    needs_the_whole_audit=True,
    by_cause={
        ONLY_THE_START: {"fix": "Only the prompt's start is cached. Put `cache_control` on the newest message too."},
        NOT_GIVEN: {
            "fix": "This vendor caches unasked. Check that your host or gateway does too, and reports it.",
            "tested_with": (),
        },
        AND_CHANGING: {
            "fix": "Move what changes to the end of the newest message, and then ask for caching with `cache_control`. "
            "Caching alone would cost more.",
            "tested_with": (),
        },
    },
    brief="Cache the prompt and the history.",
)


class NoCache(Detector):
    """A conversation that caching would make dearer counts too, since the fix applies to all of them."""

    kinds = (NO_CACHE,)

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        bill = conversation.bill
        charges = [each for each in bill.charges if each.held.is_split] if bill and not bill.is_estimated else []
        caching = charges[0].caching if charges else None
        if (
            not caching
            or any(each.is_assumed for each in charges)
            or max(c.held.size for c in charges) < caching.minimum
        ):
            return
        uses_a_cache, reads = any(each.turn.used_a_cache for each in charges), _reads_gained(conversation, charges)
        if caching.is_automatic:
            is_unexplained = all(each.held.intact >= before.held.size for before, each in itertools.pairwise(charges))
            if uses_a_cache or not is_unexplained or len(reads) < 2 or conversation.surroundings.edits:
                return
        elif uses_a_cache and not reads:
            return
        changed = next((each for each in charges if each.held.difference and each.held.difference.is_small), None)
        cause = NOT_GIVEN if caching.is_automatic else AND_CHANGING if changed else NOT_ASKED
        cause = ONLY_THE_START if uses_a_cache else cause
        doubt = "a host that may have no cache" if caching.is_automatic else ""
        if charges[0].turn.cached_tokens is None:
            doubt = "a trace that does not say what was cached"
        found = conversation.saved_by(
            Change(reads=reads, asks_to_cache=True), min(reads, default=1), NO_CACHE, [], doubt=doubt, cause=cause
        )
        found.input_tokens = sum(reads[each.number] - each.read for each in charges if each.number in reads)
        found.detail = _detail(conversation, changed)
        yield found

    def conclude(self, found: Tallies) -> Tallies:
        return {key: each for key, each in found.items() if each.sums["input_tokens"]}


def _reads_gained(conversation: Examined, charges: Sequence[Charge]) -> dict[int, int]:
    """With a mark after the preamble and one after the newest message, by turn."""
    first, reads = charges[0], {}
    neighbour, changes_anyway = nearest_neighbour(conversation, first), any(each.held.difference for each in charges)
    if neighbour and (changes_anyway or not neighbour[1]) and not any(each.turn.used_a_cache for each in charges):
        reads[first.number] = first.held.preamble
    for earlier, later in itertools.pairwise(charges):
        held, caching = later.held, later.caching
        if not caching or earlier.model != later.model or idle_s(earlier, later) > caching.lifetime_s:
            continue
        if held.difference and not held.difference.is_small:
            continue
        is_extended = not (held.dropped or later.turn.forgets or later.number in conversation.surroundings.edits)
        could_read = min(earlier.held.size, held.size) if is_extended else held.preamble
        was_cached = 0 if caching.is_automatic else max(earlier.cached_after, later.read)
        if could_read >= caching.minimum and could_read - was_cached >= LEAST_LOST:
            reads[later.number] = could_read
    return reads


def _detail(conversation: Examined, changed: Charge | None) -> str:
    around = conversation.surroundings
    if changed and changed.held.difference:
        change = change_between(
            conversation, around.preamble_at(changed.number - 1), around.preamble_at(changed.number)
        )
        return f"In {place_of(changed.held.difference)}, {change}"
    opening = around.redact(around.preamble_at(1).system).strip().partition("\n")[0]
    return f'The prompt starts "{shorten(opening, 60)}".' if opening else ""


DETECTOR = NoCache
