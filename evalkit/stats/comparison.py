"""The rows of comparison.csv and model_comparison.csv."""

import itertools
import math
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from evalkit.json_values import Json
from evalkit.reporting.comparison_words import describe, what_would_settle
from evalkit.stats.intervals import MARGIN, shared_tails
from evalkit.stats.pairs import EFFICIENCY, Pairs, by_case
from evalkit.stats.sample_size import cases_needed, has_enough_to_estimate
from evalkit.stats.verdicts import Difference, Evidence, Setting, Verdict, advice, verdict
from evalkit.store.frames import commonest_cause
from evalkit.store.manifest import Manifest, Margins
from evalkit.text import count

SetUp = tuple[str, str]  # a model and a strategy
Arms = dict[SetUp, pd.DataFrame]  # a row per scored case
_PARTS = ("base", "new", "diff", "low", "high", "cases")
_COLUMNS = (
    *("verdict", "summary", "origin", "reverse_verdict", "cases", "groups", "unchecked_cases", "cases_needed"),
    "largest_accuracy_loss",
    *(f"{measure}_{part}" for measure in ("accuracy", *EFFICIENCY[:-2]) for part in _PARTS),
    *(f"{measure}_{part}" for measure in ("credited_round_trips", "completion") for part in _PARTS[2:5]),
    *("round_trips_saved_by_skipping", "offer_input_tokens"),
    *(f"billed_cost_usd_{part}" for part in _PARTS),
    *("advice", "cause", "cases_needed_low", "largest_round_trip_saving", "interval_level"),
    *(f"steady_cost_usd_{part}" for part in _PARTS),
)
_WORDS = ("verdict", "summary", "origin", "reverse_verdict", "advice", "cause")
_WHOLE_NUMBERS = ("cases_needed", "cases_needed_low")


def compare(
    base: pd.DataFrame,
    new: pd.DataFrame,
    margins: Margins,
    names: tuple[str, str],
    setting: Setting,
    cause: str | None = None,
) -> Json:
    """Takes two `by_case` frames. `cause` says why too many trials of one side were not scored."""
    pairs = Pairs(base, new)
    evidence, row, tail = pairs.evidence(setting), dict.fromkeys(_COLUMNS), setting.tail
    found: dict[str, Difference] = {name: pairs.measure(name) for name in EFFICIENCY}
    found |= {
        "accuracy": evidence.accuracy,
        "credited_round_trips": evidence.credited,
        "completion": evidence.completion,
    }
    for name, difference in found.items():
        if difference:
            low, high = (limit if math.isfinite(limit) else None for limit in difference.interval(tail))
            row |= {f"{name}_diff": difference.mean, f"{name}_low": low, f"{name}_high": high}
    for name in ("accuracy", *EFFICIENCY):
        unpaired = np.isnan(pairs.differences[name])
        row[f"{name}_cases"] = int((~unpaired).sum())
        for side, arm in (("base", pairs.base), ("new", pairs.new)):
            row[f"{name}_{side}"] = pairs.mean(np.where(unpaired, np.nan, arm[name]))
    most_saved = -evidence.credited.interval(MARGIN)[0] if evidence.credited else math.inf
    row |= {
        "verdict": (found_verdict := verdict(evidence, margins)),
        "reverse_verdict": verdict(Pairs(new, base).evidence(setting.swapped()), margins),
        "advice": advice(evidence, found_verdict),
        "cause": cause,
        "evidence": evidence,
        "cases": pairs.cases,
        "groups": pairs.groups,
        "unchecked_cases": int(np.isnan(pairs.differences["accuracy"]).sum()),
        "largest_accuracy_loss": max(0.0, -evidence.accuracy.interval(MARGIN)[0]) if evidence.accuracy else None,
        "largest_round_trip_saving": max(0.0, most_saved) if math.isfinite(most_saved) else None,
        "round_trips_saved_by_skipping": pairs.mean(pairs.saved_by_skipping),
        "offer_input_tokens": pairs.mean(pairs.differences["first_input_tokens"]),
        "interval_level": 1 - 2 * tail,
    }
    if base.empty or new.empty:
        row["advice"] = "unscored"
    elif cause and found_verdict != "worse":  # the trials that got through may be the easy ones
        row["advice"] = "more_cases"
    else:
        row["cases_needed_low"], row["cases_needed"] = cases_needed(evidence, margins, pairs.cases)
    if row["round_trips_cases"]:
        row["round_trips_diff_by_case"] = float(np.nanmean(pairs.differences["round_trips"]))
    if row["unchecked_cases"] and row["accuracy_cases"]:  # where giving up on the others cannot pass for a saving
        row["on_checked"] = compare(
            base.dropna(subset="accuracy"), new.dropna(subset="accuracy"), margins, names, setting
        )
    row["what_would_settle"] = cause or what_would_settle(row, can_estimate=has_enough_to_estimate(evidence))
    return row | {"summary": describe(row, *names, margins)}


@dataclass
class SetUps:
    """Every model under every strategy of one report."""

    trials: pd.DataFrame
    manifest: Manifest
    _evidence: dict[tuple[SetUp, SetUp], Evidence] = field(default_factory=dict)

    @cached_property
    def _trials_of(self) -> dict[SetUp, pd.DataFrame]:
        groups = dict(iter(self.trials.groupby(["model", "strategy"], sort=False)))
        keys = ((model.label, name) for model in self.manifest.models for name in self.manifest.planned[model.label])
        return {key: groups.get(key, self.trials.iloc[:0]) for key in keys}

    @cached_property
    def arms(self) -> Arms:
        return {key: by_case(trials) for key, trials in self._trials_of.items()}

    @property
    def baseline(self) -> str:
        return self.manifest.strategies[0].name

    @cached_property
    def _tails(self) -> tuple[float, float]:
        scored = [key for key, arm in self.arms.items() if len(arm)]
        against = sum(strategy != self.baseline and (model, self.baseline) in scored for model, strategy in scored)
        return shared_tails(against, len(scored))

    def _setting(self, base: SetUp, new: SetUp) -> Setting:
        is_of_a_strategy = base[0] == new[0] and self.baseline in (base[1], new[1])
        return Setting(
            tail=self._tails[0 if is_of_a_strategy else 1],
            is_of_two_models=base[0] != new[0],
            lost_to_errors=self._share_lost.get(new, 0) - self._share_lost.get(base, 0),
            offer_went_unused=is_of_a_strategy and new in self._unused_offers,
        )

    @cached_property
    def _share_lost(self) -> dict[SetUp, float]:
        """To errors, or because the run stopped."""
        return {
            (model, strategy): 1 - (trials["scored"] | trials["status"].eq("skipped")).sum() / planned
            for (model, strategy), trials in self._trials_of.items()
            if (planned := self.manifest.planned[model][strategy])
        }

    @cached_property
    def _unused_offers(self) -> set[SetUp]:
        offering = {strategy.name for strategy in self.manifest.strategies if strategy.wordings}
        return {key for key, own in self._trials_of.items() if key[1] in offering and not own["batch_blocks"].sum()}

    def evidence(self, base: SetUp, new: SetUp) -> Evidence:
        if (base, new) not in self._evidence:
            self._evidence[base, new] = Pairs(self.arms[base], self.arms[new]).evidence(self._setting(base, new))
        return self._evidence[base, new]

    def verdict(self, base: SetUp, new: SetUp) -> Verdict:
        return verdict(self.evidence(base, new), self.manifest.margins)

    def _unscored(self, key: SetUp, name: str) -> tuple[str, bool]:
        """How many of its trials were not scored, in the words of whatever stopped them; and whether that is half."""
        trials, planned = self._trials_of.get(key), self.manifest.planned[key[0]].get(key[1], 0)
        if trials is None or trials.empty:
            return f"No trial of {name} was run.", True
        details = trials.loc[~trials["scored"], "detail"]
        scored = len(trials) - len(details)
        if scored >= planned:
            return "", False
        why = commonest_cause(details) if len(details) >= planned - len(trials) else "the rest were not run"
        how_many = f"Only {scored:,}" if scored else "None"
        text = f"{how_many} of the {count(planned, 'trial')} of {name} could be scored: {why.rstrip('.')}."
        return text, 2 * scored <= planned

    def _row(self, base: SetUp, new: SetUp, side: int) -> Json:
        names = base[side], new[side]
        gaps = self._unscored(new, names[1]), self._unscored(base, names[0])
        cause = next((text for text, is_half in gaps if is_half), None)
        setting = self._setting(base, new)
        if not cause and setting.lost_to_errors > self.manifest.margins.accuracy_margin:
            cause = gaps[0][0]
        before = self.arms.get(base, self.arms[new].iloc[:0])
        row = compare(before, self.arms[new], self.manifest.margins, names, setting, cause)
        row["unscored"] = "" if cause else gaps[0][0] or gaps[1][0]
        origins = {each for key, own in self._origins.items() if key[0] in (base[0], new[0]) for each in own}
        return row | {"model": new[0], "strategy": new[1], "baseline": names[0], "origin": " ".join(sorted(origins))}

    @cached_property
    def _origins(self) -> dict[SetUp, set[str]]:
        return {key: set(trials["origin"].unique()) for key, trials in self._trials_of.items()}

    @cached_property
    def against_the_baseline(self) -> list[Json]:
        return [self._row((key[0], self.baseline), key, 1) for key in self.arms if key[1] != self.baseline]

    def compare_strategies(self) -> pd.DataFrame:
        return _frame(self.against_the_baseline, ("model", "strategy", "baseline"))

    def compare_models(self) -> pd.DataFrame:
        rows = [
            self._row(first, second, 0)
            for strategy in self.manifest.strategies
            for first, second in itertools.combinations((key for key in self.arms if key[1] == strategy.name), 2)
        ]
        return _frame(rows, ("strategy", "model", "baseline"))


def _frame(rows: list[Json], key: tuple[str, ...]) -> pd.DataFrame:
    def column(name: str) -> Any:
        values = [row[name] for row in rows]
        if name in _WHOLE_NUMBERS:
            return pd.array(values, dtype="Int64")
        return np.array(values, dtype=float) if name not in (*key, *_WORDS) and None in values else values

    return pd.DataFrame({name: column(name) for name in (*key, *_COLUMNS)}) if rows else _empty(key).copy()


@cache
def _empty(key: tuple[str, ...]) -> pd.DataFrame:
    numbers = {name: "Int64" if name in _WHOLE_NUMBERS else "float64" for name in _COLUMNS if name not in _WORDS}
    return pd.DataFrame(columns=[*key, *_COLUMNS]).astype(numbers)
