"""Takes a run's groups in waves, and drops each set-up once its advice is settled.

A wave's size depends only on how many groups came before, and all its trials end before the next look. So a run comes
to the same decision whatever its concurrency, and when it is resumed or replayed.
"""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.cases.model import Case
from evalkit.planning.planned import PlannedTrial
from evalkit.running.plan import Plan
from evalkit.stats.comparison import Comparison
from evalkit.stats.sequential import place_of
from evalkit.stats.set_ups import SetUp
from evalkit.stats.verdicts import is_settled
from evalkit.store.frames import unit_of
from evalkit.store.manifest import Counts
from evalkit.trial import TrialKey

FEWEST_GROUPS_TO_ADOPT = 68  # on the accuracy margin of 5 points, where no outcome ever differs
GROUPS_IF_STEADY, GROUPS_IF_NOISY = 70, 450  # to settle, as measured in benchmarks/settling_errors.py
_SMALLEST_WAVE, _GROWTH = 10, 0.1  # groups, and a share of those so far
_FEWEST_TO_GIVE_UP = 30  # groups, where nothing can be judged
_REPEATS_OF_TOO_FEW = 3  # they may still show a loss


@dataclass(frozen=True)
class Standing:
    """Where one comparison stands after a wave."""

    row: Comparison
    is_settled: bool


class Settling:
    """Run each wave, and then call `look`."""

    def __init__(self, plan: Plan) -> None:
        self._plan, by_unit = plan, defaultdict[str, list[Case]](list)
        for case in plan.cases:
            by_unit[unit_of(case.group, case.id)].append(case)
        self._groups = [by_unit[unit] for unit in sorted(by_unit, key=lambda unit: place_of(unit, plan.options.seed))]
        self._running = {(each.model.label, one.name) for each in plan.model_plans for one in each.strategies}
        self._settled: set[tuple[SetUp, SetUp]] = set()
        self._repeats_differ, self._taken = True, 0
        self.keys: set[TrialKey] = set()  # of all the trials so far

    def waves(self) -> Iterator[list[PlannedTrial]]:
        plan, chance = self._plan, random.Random(self._plan.options.seed)
        repeats = max(each.repeats for each in plan.model_plans)
        if len(self._groups) < FEWEST_GROUPS_TO_ADOPT and "repeats" not in plan.options.model_fields_set:
            repeats = min(repeats, _REPEATS_OF_TOO_FEW)
        for repeat in range(1, repeats + 1):
            start = 0
            if repeat > 2 and not self._repeats_differ:
                return
            while start < len(self._groups) and self._running:
                groups = self._groups[start : start + max(_SMALLEST_WAVE, int(_GROWTH * self._taken))]
                start, self._taken, wave = start + len(groups), self._taken + len(groups), list[PlannedTrial]()
                for case in itertools.chain(*groups):
                    side_by_side = plan.trials_of(case, repeat, plan.model_plans, chance)
                    wave += (each for each in side_by_side if each.key[1:3] in self._running)
                self.keys.update(each.key for each in wave)
                yield wave

    @property
    def planned(self) -> Counts:
        counts, plans = Counter(key[1:3] for key in self.keys), self._plan.model_plans
        return {
            each.model.label: {one.name: counts[each.model.label, one.name] for one in each.strategies}
            for each in plans
        }

    def look(self, results: Results) -> list[Standing]:
        """Strategies are compared with their baseline or, where there is only one, models with each other."""
        set_ups, margins = results.set_ups, results.manifest.margins
        rows = {((row.model, row.baseline), row.set_up): row for row in set_ups.against_the_baseline}
        rows = rows or {((row.baseline, row.strategy), row.set_up): row for row in set_ups.between_models}
        for pair, row in rows.items():
            cannot_be_judged = row.advice == "unscored" or row.cause
            if self._taken >= _FEWEST_TO_GIVE_UP if cannot_be_judged else is_settled(row.evidence, margins):
                self._settled.add(pair)
        self._running = {set_up for pair in rows.keys() - self._settled for set_up in pair}
        outcomes = results.trials.groupby(["model", "strategy", "case"])[["correct", "round_trips"]].nunique(
            dropna=False
        )
        self._repeats_differ = bool((outcomes > 1).any(axis=None))
        return [Standing(row, pair in self._settled) for pair, row in rows.items()]
