"""Requests that pay again for a prefix that an earlier one had cached."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from evalkit.profiling.bill import Change, Charge
from evalkit.text import duration
from evalkit.trial import Opportunity
from evalkit.waste.cache_losses import (
    LEAST_LOST,
    change_between,
    first_change,
    idle_s,
    lifetime_of_writes,
    nearest_neighbour,
    place_of,
)
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind
from evalkit.waste.tally import Tallies, key_of

IDLE, ANOTHER_MODEL, TRIMMED = "idle time", "another model", "a trimmed history"
EDITED, UNSEEN = "an edit to an earlier message", "something that the trace does not show"
_LEAST_UNEXPLAINED = 2048 + LEAST_LOST  # some models write their cache only at such intervals

CACHE_BREAK = Kind(
    "cache_break",
    "The cache is broken by {cause} in {where}. Keeping it {would} save",
    "pays again for what was cached, because of {cause}",
    "Keep {cause} the same in every request. Put what must change at the end of the newest message.",
    "Connect tools and change {rules} before a session, and not during one.",
    by_cause={
        IDLE: {
            "brief": "The cache expires during breaks: compact first, or cache for longer.",
            "sentence": "The cache expires during idle time in {where}. Paying for it again cost",
            "fix": "Ask for a longer cache lifetime, if the vendor has one. Dearer writes may take part of the saving.",
            "fix_in_a_coding_agent": "Before a long break, compact the session, or start a new one after it.",
        },
        ANOTHER_MODEL: {
            "fix": "Keep a conversation on one model, since each has its own cache.",
            "fix_in_a_coding_agent": "Choose the model at the start of a session, or hand the work to a sub-agent.",
        },
        TRIMMED: {
            "fix": "Keep the history whole, or trim it rarely and by a lot. Trimming costs more here than it saves.",
            "fix_in_a_coding_agent": "Start a new session for a new task, before old results have to be cleared.",
        },
        EDITED: {"fix": "Only add to the history, and send earlier messages exactly as they were."},
        UNSEEN: {
            "brief": "The cache broke for an unseen reason: keep tools and settings the same.",
            "fix": "Keep the tools, the settings and the cache key the same. `evalkit proxy` records what is sent.",
            "fix_in_a_coding_agent": "Do not change MCP servers, plug-ins or settings, or upgrade, during a session.",
        },
    },
    brief="Stop {cause} from breaking the cache.",
)


class _Cause(NamedTuple):
    name: str
    doubt: str
    describe: Callable[[], str]  # which is slow, and needed only once


class CacheBreaks(Detector):
    """Likely only where the trace shows a small change of text, which could have gone last."""

    kinds = (CACHE_BREAK,)

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        bill, described = conversation.bill, set()
        if not bill or bill.is_estimated:
            return
        trimmed = {
            each.number: each.held.dropped for each in bill.charges if each.held.dropped and not each.turn.forgets
        }
        for charge, could_read, cause in _breaks(conversation, bill.charges):
            change = Change(reads={charge.number: could_read})
            if cause.name == TRIMMED:  # to keep the cache, all that was trimmed has to be carried
                change.restored, trimmed = trimmed, {}
            doubt = cause.doubt or ("a trace that does not say what was cached" if charge.is_assumed else "")
            tools = [difference.tool] if (difference := charge.held.difference) and difference.tool else []
            found = conversation.saved_by(change, charge.number, CACHE_BREAK, tools, doubt=doubt, cause=cause.name)
            found.input_tokens = max(could_read - charge.read, 0)
            if key_of(found) not in described:
                described.add(key_of(found))
                found.detail = cause.describe()
            yield found

    def conclude(self, found: Tallies) -> Tallies:
        """Trimming can save more than its breaks cost, and without a price nobody can tell."""
        return {key: each for key, each in found.items() if key.cause != TRIMMED or each.measure("cost_usd")}


def _breaks(conversation: Examined, charges: list[Charge]) -> Iterator[tuple[Charge, int, _Cause]]:
    """Each with the tokens that it could have read."""
    first, lifetime = charges[0], None
    if first.cached_after and (neighbour := nearest_neighbour(conversation, first)) and (difference := neighbour[1]):
        own, could_read = (
            conversation.surroundings.preamble_at(1),
            round(first.held.preamble * (1 - difference.changed)),
        )
        if min(could_read, first.cached_after) - first.read >= LEAST_LOST:
            cause = _Cause(place_of(difference), "", lambda: change_between(conversation, neighbour[0], own))
            yield first, min(could_read, first.cached_after), cause
    has_read = any(each.read for each in charges)
    for earlier, later in itertools.pairwise(each for each in charges if each.held.is_split):
        lifetime = lifetime_of_writes(earlier) or lifetime or (earlier.caching and earlier.caching.lifetime_s)
        held, is_trimmed = later.held, _is_trimmed(conversation, later)
        if later.turn.forgets or not later.caching:
            continue
        could_read = min(earlier.held.size - held.dropped if held.difference or is_trimmed else held.intact, held.size)
        could_read = min(could_read, earlier.cached_after)
        lost = could_read - later.read
        if (is_trimmed and earlier.cached_after) or (lost >= LEAST_LOST and could_read >= later.caching.minimum):
            cause = _cause_of(conversation, earlier, later, lifetime or 0)
            is_explained = cause.name != UNSEEN or (has_read and lost >= _LEAST_UNEXPLAINED)
            if cause.name == TRIMMED or (is_explained and lost >= LEAST_LOST):
                yield later, max(could_read, 0), cause


def _is_trimmed(conversation: Examined, charge: Charge) -> bool:
    edit = conversation.surroundings.edits.get(charge.number)
    return edit.is_a_trim if edit else charge.held.dropped >= LEAST_LOST


def _cause_of(conversation: Examined, earlier: Charge, later: Charge, lifetime: float) -> _Cause:
    around, idle, held = conversation.surroundings, idle_s(earlier, later), later.held
    if earlier.model != later.model:
        return _Cause(ANOTHER_MODEL, "a switch that may be meant", lambda: f"{earlier.model} became {later.model}.")
    if idle > lifetime:
        return _Cause(IDLE, "a pause that may not be avoidable", lambda: f"A pause of {duration(idle)}.")
    if held.difference:
        is_meant = not held.difference.is_small or later.number in conversation.setting.handoffs
        return _Cause(
            place_of(held.difference),
            "a change that may be needed" if is_meant else "",
            lambda: change_between(conversation, around.preamble_at(earlier.number), around.preamble_at(later.number)),
        )
    if _is_trimmed(conversation, later):
        return _Cause(
            TRIMMED, "a context that may not hold it all", lambda: f"About {held.dropped:,} tokens were removed."
        )
    if later.number in around.edits:
        return _Cause(EDITED, "", lambda: first_change(conversation, *around.edits[later.number][:2]))
    return _Cause(UNSEEN, "a cause that is not known", str)


DETECTOR = CacheBreaks
