"""A conversation's bill, and what it would have been after a change. Every saving is priced here.

A request pays the read price for the prefix that was cached, and the input or write price for the rest.
"""

import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from evalkit.billing import Billing, TokenRates, Usage
from evalkit.profiling.caching import Caching, caching_of
from evalkit.profiling.layout import Held, Stretch
from evalkit.trial import Turn

_FREE = TokenRates(0, 0, 0, 0, 0, 0)
PieceKey = tuple[str, str, int, int]  # a piece without its tokens


@dataclass(slots=True)
class Charge:
    """One request, as it was billed."""

    number: int
    turn: Turn
    held: Held
    model: str
    rates: TokenRates
    caching: Caching | None
    read: int  # tokens from the cache
    fresh_rate: float  # for each of the others, on average
    write_rate: float  # for those of them that it wrote
    is_assumed: bool = False  # the trace does not say what was read, so it is all that could have been

    @property
    def cached_after(self) -> int:
        """The prefix that it left in the cache."""
        if self.caching is None:
            return 0
        if self.caching.is_automatic or self.is_assumed:
            return self.held.size if self.held.size >= self.caching.minimum else 0
        return self.read + (self.turn.cache_write_tokens or 0)


@dataclass
class Change:
    """What a fix would do to a conversation. Turns count from 1, and positions are in the requests as they were."""

    dropped: set[int] = field(default_factory=set)  # requests that are not sent
    unsaid: set[int] = field(default_factory=set)  # of those, the ones whose message and results never exist
    kept: dict[PieceKey, int] = field(default_factory=dict)  # pieces that are cut to so many tokens
    reads: dict[int, int] = field(default_factory=dict)  # requests that find so many tokens in the cache
    restored: dict[int, int] = field(default_factory=dict)  # tokens that are no longer trimmed from this request on
    asks_to_cache: bool = False

    @classmethod
    def of_all(cls, changes: Iterable["Change"]) -> "Change":
        """What two of them would both remove is removed once."""
        whole = cls()
        for each in changes:
            whole.dropped |= each.dropped
            whole.unsaid |= each.unsaid
            whole.restored |= each.restored
            whole.asks_to_cache |= each.asks_to_cache
            for key, tokens in each.kept.items():
                whole.kept[key] = min(tokens, whole.kept.get(key, tokens))
            for number, tokens in each.reads.items():
                whole.reads[number] = max(tokens, whole.reads.get(number, tokens))
        return whole


class Bill:
    """`rates` is None for a request with no price, and `is_estimated` says that the trace has no usage."""

    def __init__(
        self,
        turns: Sequence[Turn],
        layout: Sequence[Held],
        models: Sequence[str],
        rates: Sequence[TokenRates | None],
        *,
        is_estimated: bool = False,
    ) -> None:
        self.is_priced, self.is_estimated = all(rates), is_estimated
        self.charges: list[Charge] = []
        self._shown = Caching(not any(turn.cache_write_tokens for turn in turns), 1024, 300)  # for an unknown model
        self._least_cached = min(
            (turn.cached_tokens or 0 for turn in turns if (turn.cached_tokens or 0) > 0), default=0
        )
        self._uses_a_cache = any(turn.used_a_cache for turn in turns)
        for number, (turn, held, model, rate) in enumerate(zip(turns, layout, models, rates, strict=True), 1):
            self.charges.append(self._charge(number, turn, held, model, rate if rate and held.is_split else _FREE))

    def _charge(self, number: int, turn: Turn, held: Held, model: str, rates: TokenRates) -> Charge:
        caching = caching_of(model) or (self._shown if self._uses_a_cache else None)
        if caching and 0 < self._least_cached < caching.minimum:  # the trace knows better than the table
            caching = replace(caching, minimum=self._least_cached)
        read, written = min(turn.cached_tokens or 0, held.size), turn.cache_write_tokens or 0
        fresh_rate, write_rate = rates.input, rates.write
        if written and held.size > read:
            billing = turn.billing or Billing()
            longer = min(billing.cache_write_1h_tokens, written), min(billing.cache_write_12h_tokens, written)
            write_rate = (rates.of(Usage(written, 0, 0, written, *longer)) - rates.request) / written
            fresh_rate += (write_rate - rates.input) * written / (held.size - read)
        charge = Charge(number, turn, held, model, rates, caching, read, fresh_rate, write_rate)
        if turn.cached_tokens is None and caching and (caching.is_automatic or self.is_estimated):
            could_be = held.intact if self.charges else held.preamble  # which other conversations send too
            charge.read, charge.is_assumed = could_be if could_be >= caching.minimum else 0, True
        return charge

    @property
    def assumed_discount(self) -> float:
        """How much lower the bill is if all that could be cached was, where the trace does not say."""
        return sum(each.read * (each.fresh_rate - each.rates.read) for each in self.charges if each.is_assumed)

    def saved_by(self, change: Change) -> tuple[int, float]:
        """Input tokens and dollars. Either is negative if the change adds to them."""
        cuts: dict[Stretch, _Cuts] = {}
        tokens, dollars, restored, cached_so_far = 0, 0.0, 0, None
        for each in self._touched_by(change):
            number, held = each.number, each.held
            size, read = held.size, change.reads.get(number, each.read)
            if change.kept or change.unsaid:
                cut = cuts.get(held.stretch) or cuts.setdefault(held.stretch, _Cuts(held.stretch, change))
                size, read = size - cut.before(size), read - cut.before(read)
            if change.restored:
                restored = 0 if each.turn.forgets else restored + change.restored.get(number, 0)
                size, read = size + restored, read + restored * (read > held.preamble or number in change.restored)
            if number in change.reads and each.caching:
                read -= read % each.caching.block
            if cached_so_far is not None and cached_so_far < read:  # the writes of a dropped request are still to pay
                read = cached_so_far
            tokens += held.size
            dollars += each.read * each.rates.read + (held.size - each.read) * each.fresh_rate
            if number in change.dropped:
                output = (each.turn.output_tokens or 0) * each.rates.output if number in change.unsaid else 0
                cached_so_far, dollars = read, dollars + output + each.rates.request
            else:
                cached_so_far, tokens, dollars = None, tokens - size, dollars - _cost_of(each, size, read, change)
        return tokens, dollars

    def _touched_by(self, change: Change) -> Sequence[Charge]:
        """So that a small change to a long conversation is priced quickly."""
        if change.asks_to_cache:
            return self.charges
        numbers = {*change.reads, *change.dropped, *(each + 1 for each in change.dropped)}
        if lasting := [*change.unsaid, *change.restored, *(turn for _, _, turn, _ in change.kept)]:
            return self.charges[max(min(*lasting, *numbers, len(self.charges)) - 1, 0) :]
        return [self.charges[number - 1] for number in sorted(numbers) if number <= len(self.charges)]


def _cost_of(charge: Charge, size: int, read: int, change: Change) -> float:
    """A prefix that a change makes too short is no longer cached at all."""
    rates, minimum = charge.rates, charge.caching.minimum if charge.caching else 0
    if size < minimum and (size < charge.held.size or change.asks_to_cache):
        return size * rates.input
    if read < minimum and read != charge.read:
        read = 0
    fresh, written = size - read, charge.turn.cache_write_tokens or 0
    plain = min(fresh, charge.held.size - charge.read - written) if written else fresh  # after its last mark
    plain = 0 if change.asks_to_cache else plain
    return read * rates.read + plain * rates.input + (fresh - plain) * charge.write_rate


class _Cuts:
    """The tokens that a change takes out of a stretch. A piece loses its end."""

    def __init__(self, stretch: Stretch, change: Change) -> None:
        self._ends, self._sizes, self._totals = list[int](), list[int](), [0]
        turns = {*change.unsaid, *(turn for _, _, turn, _ in change.kept)}
        for piece, end in [each for each in zip(stretch.pieces, stretch.ends, strict=True) if each[0].turn in turns]:
            is_unsaid = piece.turn in change.unsaid and piece.part != "user"
            if (cut := piece.tokens - (0 if is_unsaid else change.kept.get(piece[:4], piece.tokens))) > 0:
                self._ends.append(end)
                self._sizes.append(cut)
                self._totals.append(self._totals[-1] + cut)

    def before(self, position: int) -> int:
        if not self._ends or position >= self._ends[-1]:
            return self._totals[-1]
        whole = bisect.bisect_right(self._ends, position)
        return self._totals[whole] + max(position - self._ends[whole] + self._sizes[whole], 0)
