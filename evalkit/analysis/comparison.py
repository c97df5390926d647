"""The rows of comparison.csv and model_comparison.csv."""

import itertools
import math
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from evalkit.analysis.intervals import MARGIN, SHOWN, MeanDifference, RateDifference
from evalkit.analysis.pairs import EFFICIENCY, Pairs, by_case
from evalkit.analysis.sentences import describe
from evalkit.analysis.summary import origins
from evalkit.analysis.verdicts import cases_to_settle, verdict
from evalkit.store.manifest import Manifest, Margins
from evalkit.trace import Json

Arms = dict[tuple[str, str], pd.DataFrame]  # by model and strategy, a row per case
_PARTS = ("base", "new", "diff", "low", "high", "cases")
_COLUMNS = (
    *(
        "verdict",
        "summary",
        "origin",
        "reverse_verdict",
        "cases",
        "groups",
        "unchecked_cases",
        "cases_needed",
        "largest_accuracy_loss",
    ),
    *(f"{measure}_{part}" for measure in ("accuracy", *EFFICIENCY[:-1]) for part in _PARTS),
    *(f"{measure}_{part}" for measure in ("credited_round_trips", "completion") for part in _PARTS[2:5]),
    *("round_trips_saved_by_skipping", "offer_input_tokens"),
    *(f"billed_cost_usd_{part}" for part in _PARTS),
)


def compare(base: pd.DataFrame, new: pd.DataFrame, margins: Margins, names: tuple[str, str]) -> Json:
    """Takes two `by_case` frames."""
    pairs = Pairs(base, new)
    evidence, row = pairs.evidence(), dict.fromkeys(_COLUMNS)
    found: dict[str, RateDifference | MeanDifference | None] = {name: pairs.measure(name) for name in EFFICIENCY}
    found |= {
        "accuracy": evidence.accuracy,
        "credited_round_trips": evidence.credited,
        "completion": evidence.completion,
    }
    for name, difference in found.items():
        if difference:
            low, high = (limit if math.isfinite(limit) else None for limit in difference.interval(SHOWN))
            row |= {f"{name}_diff": difference.mean, f"{name}_low": low, f"{name}_high": high}
    for name in ("accuracy", *EFFICIENCY):
        unpaired = np.isnan(pairs.differences[name])
        row[f"{name}_cases"] = int((~unpaired).sum())
        for side, arm in (("base", pairs.base), ("new", pairs.new)):
            row[f"{name}_{side}"] = pairs.mean(np.where(unpaired, np.nan, arm[name]))
    row |= {
        "verdict": verdict(evidence, margins),
        "reverse_verdict": verdict(Pairs(new, base).evidence(), margins),
        "cases": pairs.cases,
        "groups": pairs.groups,
        "unchecked_cases": int(np.isnan(pairs.differences["accuracy"]).sum()),
        "largest_accuracy_loss": max(0.0, -evidence.accuracy.interval(MARGIN)[0]) if evidence.accuracy else None,
        "round_trips_saved_by_skipping": pairs.mean(pairs.saved_by_skipping),
        "offer_input_tokens": pairs.mean(pairs.differences["first_input_tokens"]),
    }
    if row["verdict"] in ("inconclusive", "fewer_trips"):
        row["cases_needed"] = cases_to_settle(evidence, margins, pairs.cases)
    return row | {"summary": describe(row, *names, margins)}


def arms(trials: pd.DataFrame, manifest: Manifest) -> Arms:
    return {
        (model, strategy): by_case(trials[(trials["model"] == model) & (trials["strategy"] == strategy)])
        for model in (each.label for each in manifest.models)
        for strategy in manifest.planned[model]
    }


def compare_strategies(trials: pd.DataFrame, by_arm: Arms, manifest: Manifest) -> pd.DataFrame:
    baseline = manifest.strategies[0].name
    rows = [
        {"model": model, "strategy": strategy, "baseline": baseline}
        | compare(by_arm.get((model, baseline), arm.iloc[:0]), arm, manifest.margins, (baseline, strategy))
        | {"origin": origins(trials[trials["model"] == model])}
        for (model, strategy), arm in by_arm.items()
        if strategy != baseline
    ]
    return _frame(rows, ("model", "strategy", "baseline"))


def compare_models(trials: pd.DataFrame, by_arm: Arms, manifest: Manifest) -> pd.DataFrame:
    labels = [model.label for model in manifest.models]
    rows = [
        {"strategy": strategy.name, "model": second, "baseline": first}
        | compare(by_arm[first, strategy.name], by_arm[second, strategy.name], manifest.margins, (first, second))
        | {"origin": origins(trials[trials["model"].isin((first, second))])}
        for strategy in manifest.strategies
        for first, second in itertools.combinations(labels, 2)
        if (first, strategy.name) in by_arm and (second, strategy.name) in by_arm
    ]
    return _frame(rows, ("strategy", "model", "baseline"))


def _frame(rows: list[Json], key: tuple[str, ...]) -> pd.DataFrame:
    def column(name: str) -> Any:
        values = [row[name] for row in rows]
        if name == "cases_needed":
            return pd.array(values, dtype="Int64")
        is_a_number = name in _COLUMNS[4:]
        return np.array(values, dtype=float) if is_a_number and None in values else values

    return pd.DataFrame({name: column(name) for name in (*key, *_COLUMNS)}) if rows else _empty(key).copy()


@cache
def _empty(key: tuple[str, ...]) -> pd.DataFrame:
    frame = pd.DataFrame(columns=[*key, *_COLUMNS])
    return frame.astype(dict.fromkeys(_COLUMNS[4:], "float64") | {"cases_needed": "Int64"})
