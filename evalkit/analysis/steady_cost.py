"""What each trial would be billed in steady use: the prefix that cases share is cached, and nothing else is.

A run's bill also holds two accidents, which must not decide a comparison. Its first requests find the cache cold, and
a case that ran before finds its own text there. Only those requests are priced again.
docs/reference/statistics.md has the rules.
"""

import datetime as dt
import itertools
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd

from evalkit.billing import Billing
from evalkit.cases.model import Case
from evalkit.models.prices import pricer_for, pricer_for_traced
from evalkit.store.manifest import Manifest
from evalkit.store.run_folder import RunFolder
from evalkit.text import as_text, shared_start
from evalkit.trial import Trial, Turn

_TOKENS_PER_CHARACTER, _FEWEST_PER_CHARACTER = 1 / 4, 1 / 6
_LEAST_CACHED, _CACHE_BLOCK = 1024, 128  # in tokens, unless the host shows otherwise
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class _Opening:
    """What a case's first request holds, in characters."""

    family: int  # of the cases with the same tools and system text
    length: int
    own: int  # past the longest start that it shares with another case


@dataclass
class _Visit:
    """A trial's requests, without their content."""

    offset: int
    opening: _Opening
    date: str
    finished_before: int | None
    turns: list[Turn]
    shared: float = 0.0  # tokens of the first request that other cases send too

    @property
    def read(self) -> int:
        return self.turns[0].cached_tokens or 0

    @property
    def sent(self) -> int:
        return self.turns[0].input_tokens or 0

    @property
    def read_its_own_text(self) -> bool:
        return self.read > self.sent - self.opening.own * _FEWEST_PER_CHARACTER

    @property
    def share_read(self) -> float:
        return self.read / self.shared if self.shared else 0.0

    @property
    def can_be_cached(self) -> bool:
        first, *later = self.turns
        return any(turn.cached_tokens for turn in later) if later else first.used_a_cache


def steady_costs(trials: pd.DataFrame, folder: RunFolder, manifest: Manifest) -> "pd.Series[float]":
    costs = trials["cost_usd"].copy()
    if not (costs.notna() & costs.ne(trials["uncached_cost_usd"])).any():
        return costs
    openings, models = _openings(folder.cases()), {model.label: model for model in manifest.models}
    own_pricer = cache(lambda label: pricer_for(models[label]))
    for (label, _), arm in trials[costs.notna()].groupby(["model", "strategy"]):
        if models[str(label)].simulated:  # whose cache is always as in steady use
            continue
        visits = [
            _visit(offset, trial, openings[trial.case])
            for offset, trial in zip(arm.index, folder.trials_at(arm.index), strict=True)
            if trial.turns and trial.case in openings
        ]
        for visit, turn, read in _reads_to_correct(visits):
            pricer = own_pricer(label) if models[str(label)].name else pricer_for_traced(turn.model or "", "")
            if pricer:
                at = dt.datetime.fromisoformat(visit.date).replace(tzinfo=dt.UTC)
                costs.at[visit.offset] += (pricer(_reading(turn, read), at) or 0) - (pricer(turn, at) or 0)
    return costs.round(12)


def _openings(cases: Iterable[Case]) -> dict[str, _Opening]:
    """In the order that vendors cache them: tools, system text, then messages."""
    texts = sorted(
        (
            sys.intern(as_text([tool.for_model for tool in case.tools])),
            sys.intern(case.system or ""),
            as_text([past.model_dump() for past in case.history]) + case.prompt,
            case.id,
        )
        for case in cases
    )
    shared = [0, *(_common_length(one[:3], other[:3]) for one, other in itertools.pairwise(texts)), 0]
    openings = {}
    for (*parts, case_id), with_neighbours in zip(texts, itertools.pairwise(shared), strict=True):
        length = sum(map(len, parts))
        openings[case_id] = _Opening(hash((parts[0], parts[1])), length, length - max(with_neighbours))
    return openings


def _common_length(one: Sequence[str], other: Sequence[str]) -> int:
    length = 0
    for mine, theirs in zip(one, other, strict=True):
        if mine != theirs:
            return length + shared_start(mine, theirs)
        length += len(mine)
    return length


def _visit(offset: int, trial: Trial, opening: _Opening) -> _Visit:
    turns = [replace(turn, text="", blocks=[], calls=[], user=None, printed=None) for turn in trial.turns]
    return _Visit(offset, opening, trial.date, trial.finished_before, turns)


def _reads_to_correct(visits: Sequence[_Visit]) -> Iterator[tuple[_Visit, Turn, int]]:
    """Of one set-up: each request that read more or less than it would in steady use, and what it would read."""
    reads = [turn.cached_tokens for visit in visits for turn in visit.turns if turn.cached_tokens]
    least, block = min([_LEAST_CACHED, *reads]), _CACHE_BLOCK if all(n % _CACHE_BLOCK == 0 for n in reads) else 1

    def cacheable(tokens: float) -> int:
        return int(tokens // block * block) if tokens >= least else 0

    families = defaultdict[int, list[_Visit]](list)
    for visit in visits:
        families[visit.opening.family].append(visit)
    rate = _tokens_per_character(families.values())
    for visit in visits:
        visit.shared = cacheable(visit.sent - visit.opening.own * rate)
    for family in families.values():
        accidents, usual = _accidents_and_the_usual_share(family)
        for visit in accidents:
            if _is_one_pass(visit.turns[0]):
                yield visit, visit.turns[0], min(round(visit.shared * usual), visit.sent)
    for visit in visits:
        for last, turn in itertools.pairwise(visit.turns):
            sent, follows_on = last.input_tokens or 0, _is_one_pass(last) and not turn.new_context
            if follows_on and _is_one_pass(turn) and (turn.cached_tokens or 0) > sent + (last.output_tokens or 0):
                yield visit, turn, cacheable(sent)


def _tokens_per_character(families: Iterable[Sequence[_Visit]]) -> float:
    """From how the first request grows with the case's own text."""
    covariance = variance = 0.0
    for family in families:
        mean = statistics.fmean(visit.opening.length for visit in family)
        covariance += sum((visit.opening.length - mean) * visit.sent for visit in family)
        variance += sum((visit.opening.length - mean) ** 2 for visit in family)
    return min(max(covariance / variance, _FEWEST_PER_CHARACTER), 1) if variance else _TOKENS_PER_CHARACTER


def _accidents_and_the_usual_share(family: Sequence[_Visit]) -> tuple[list[_Visit], float]:
    """The visits that began warmed or cold, and how much of their shared start the others read."""
    warmed = [visit for visit in family if visit.read_its_own_text]
    others = [visit for visit in family if not visit.read_its_own_text]
    best = max((visit.share_read for visit in others), default=0)
    hits = {visit.offset: visit.finished_before or 0 for visit in others if visit.share_read > _NEARLY_ALL * best}
    if hits and any(visit.finished_before != 0 for visit in others):
        first_hit = min(hits.values())
        cold = {v.offset for v in others if v.offset not in hits and (v.finished_before or 0) <= first_hit}
    else:  # which leaves no doubt, unless all were sent before any had ended
        is_one_wave = all(visit.finished_before == 0 for visit in others)
        cold = {visit.offset for visit in others if is_one_wave and visit.can_be_cached}
    usual = [visit for visit in others if visit.offset not in cold and visit.shared]
    share = sum(visit.read for visit in usual) / sum(visit.shared for visit in usual) if usual else 1.0
    return [*warmed, *(visit for visit in others if visit.offset in cold)], share


def _is_one_pass(turn: Turn) -> bool:
    """A vendor's own tools read the prompt several times in one request."""
    billing = turn.billing or Billing()
    ran_tools = turn.programs or billing.other_passes or billing.web_searches or billing.file_searches
    return turn.requests == 1 and not ran_tools


def _reading(turn: Turn, tokens: int) -> Turn:
    """What is no longer read is written, and what now is read no longer is."""
    written = (turn.cache_write_tokens or 0) + (turn.cached_tokens or 0) - tokens
    return replace(turn, cached_tokens=tokens, cache_write_tokens=max(written, 0))
