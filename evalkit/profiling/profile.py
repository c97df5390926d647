"""Where one conversation's dollars and seconds went. Its rows add up to its totals."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from evalkit.profiling.bill import Bill, Charge
from evalkit.trial import Share, Trial, Turn

PARTS = ("instructions", "definitions", "user", "history", "results", "output", "running", "unknown")
_MEASURES = {"input_tokens": 0.5, "output_tokens": 0.5, "cost_usd": 1e-11, "seconds": 1e-5}  # and what is only rounding


def profile_of(trial: Trial, bill: Bill | None) -> list[Share]:
    """A measure that the trial's scores lack is in no row."""
    scores = trial.scores
    rows: defaultdict[tuple[str, str], list[float]] = defaultdict(lambda: [0, 0, 0.0, 0.0])
    rows["output", ""][1] = scores.output_tokens or 0
    for key, tokens, dollars in _inputs_of(bill, if_cached=False) if bill else ():
        row = rows[key]
        row[0], row[2] = row[0] + tokens, row[2] + dollars
    inputs = {key: row[2] for key, row in rows.items()}
    if bill:
        rows["output", ""][2] = sum((each.turn.output_tokens or 0) * each.rates.output for each in bill.charges)
    is_within_anothers_wait = bool(trial.traced and trial.traced.parent)
    seconds = None if is_within_anothers_wait or scores.model_s is None else scores.model_s + (scores.tool_s or 0)
    rows["output", ""][3] = scores.model_s or 0
    for turn in trial.turns if scores.tool_s else ():
        for tool, share in _running_in(turn):
            rows["running", tool][3] += share
    shares = _adding_up(rows, (scores.input_tokens, scores.output_tokens, scores.cost_usd, seconds))
    if bill and bill.assumed_discount:
        for key, _, dollars in _inputs_of(bill, if_cached=True):
            inputs[key] -= dollars
        for each in shares:
            if each.cost_usd is not None:
                each.cost_usd_low = round(each.cost_usd - inputs.get((each.part, each.tool), 0), 12)
    return shares


def _adding_up(rows: defaultdict[tuple[str, str], list[float]], totals: Sequence[float | None]) -> list[Share]:
    shares: dict[tuple[str, str], Share] = {}
    unknown = rows["unknown", ""]
    for position, ((name, least), total) in enumerate(zip(_MEASURES.items(), totals, strict=True)):
        if total is not None:
            unknown[position] += total - sum(row[position] for row in rows.values())
            for key, row in rows.items():
                if abs(row[position]) > least:
                    setattr(shares.get(key) or shares.setdefault(key, Share(*key)), name, round(row[position], 12))
    return list(shares.values())


def _inputs_of(bill: Bill, *, if_cached: bool) -> Iterator[tuple[tuple[str, str], int, float]]:
    """`if_cached` takes all that could have been cached to have been, where the trace does not say."""
    for _, charges in itertools.groupby(bill.charges, lambda each: each.held.stretch):
        yield from _input_of(list(charges), if_cached=if_cached)


def _input_of(charges: Sequence[Charge], *, if_cached: bool) -> Iterator[tuple[tuple[str, str], int, float]]:
    """Of requests that share a stretch. Each adds a rate to two ranges of pieces, so that this stays linear."""
    stretch = charges[0].held.stretch
    pieces, ends = stretch.pieces, stretch.ends
    last_carried, rate_steps, discounts = [0] * (len(ends) + 1), [0.0] * (len(ends) + 1), [0.0] * (len(ends) + 1)
    for each in charges:
        read, saved = 0 if each.is_assumed and not if_cached else each.read, each.fresh_rate - each.rates.read
        count, read_whole = bisect.bisect_right(ends, each.held.size), bisect.bisect_right(ends, read)
        last_carried[count] += 1
        rate_steps[count] += each.fresh_rate
        rate_steps[read_whole] -= saved
        discounts[read_whole] += saved * (read - (ends[read_whole - 1] if read_whole else 0))
    requests, rate = 0, 0.0
    for position in reversed(range(len(pieces))):
        piece, requests, rate = pieces[position], requests + last_carried[position + 1], rate + rate_steps[position + 1]
        yield piece[:2], piece.tokens * requests, piece.tokens * rate - discounts[position]


def _running_in(turn: Turn) -> list[tuple[str, float]]:
    """The wait for a turn's tools, by tool. Calls share it where they overlap, or have no times."""
    calls = turn.calls
    spans = [(c.started_s, c.ended_s, c.name) for c in calls if c.started_s is not None and c.ended_s is not None]
    if not spans:
        return [(call.name, turn.tool_s / len(calls)) for call in calls]
    shares: defaultdict[str, float] = defaultdict(float)
    for start, end in itertools.pairwise(sorted({moment for span in spans for moment in span[:2]})):
        running = [name for began, ended, name in spans if began <= start and end <= ended]
        for name in running:
            shares[name] += (end - start) / len(running)
    scale = min(turn.tool_s / (sum(shares.values()) or 1), 1)  # some may have run while the model still wrote
    return [(name, share * scale) for name, share in shares.items()]
