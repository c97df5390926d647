"""Compares two arms, paired by case, with repeats averaged first and groups as the unit."""

import itertools
import math

import numpy as np
import pandas as pd

from evalkit.reporting.frames import counts_for_efficiency, sample_units
from evalkit.reporting.intervals import MARGIN, SHOWN, MeanDifference, RateDifference
from evalkit.reporting.sentences import describe
from evalkit.reporting.summary import origins
from evalkit.reporting.verdicts import Evidence, cases_to_settle, verdict
from evalkit.running.folder import Manifest
from evalkit.running.options import Margins
from evalkit.trace import UNSCORED, Json

_EFFICIENCY = ("round_trips", "calls_per_message", "latency_s", "input_tokens", "output_tokens", "cost_usd")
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
    *(f"{measure}_{part}" for measure in ("accuracy", *_EFFICIENCY) for part in _PARTS),
    *("optional_calls_diff", "offer_input_tokens"),
)


def by_case(arm: pd.DataFrame) -> pd.DataFrame:
    scored = arm[~arm["status"].isin(UNSCORED)]
    measures = scored[[*_EFFICIENCY, "optional_calls", "optional_turns"]].astype("float64")
    measures.loc[~counts_for_efficiency(scored)] = np.nan
    measures["accuracy"] = scored["correct"].astype("float64")
    measures["first_input_tokens"] = scored["first_input_tokens"].astype("float64")
    cases = measures.groupby(scored["case"]).mean()
    cases["unit"] = sample_units(scored).groupby(scored["case"]).first()
    return cases


def compare(base: pd.DataFrame, new: pd.DataFrame, margins: Margins, names: tuple[str, str]) -> Json:
    """Takes two `by_case` frames. Differences are new minus base."""
    base, new = base.align(new, join="inner", axis=0)
    units = base["unit"]
    differences = new.drop(columns="unit") - base.drop(columns="unit")
    from_optional = _due_to_optional_calls(base, new, differences)
    differences["round_trips"] -= from_optional

    def by_group(values: "pd.Series[float]") -> "pd.Series[float]":
        return values.groupby(units).mean().dropna()

    def mean(values: "pd.Series[float]") -> float | None:
        return float(by_group(values).mean()) if values.notna().any() else None

    row: Json = {
        "cases": len(base),
        "groups": units.nunique(),
        "unchecked_cases": int(differences["accuracy"].isna().sum()),
    }
    row |= {"optional_calls_diff": mean(from_optional), "offer_input_tokens": mean(differences["first_input_tokens"])}
    found: dict[str, MeanDifference] = {}
    accuracy = None
    for measure in ("accuracy", *_EFFICIENCY):
        paired = differences[measure].notna()
        row[f"{measure}_cases"] = int(paired.sum())
        if not paired.any():
            continue
        difference: RateDifference | MeanDifference
        if measure == "accuracy":
            difference = accuracy = RateDifference.of(by_group(differences[measure]))
        else:
            per_trip = (base[measure] / base["round_trips"])[paired].mean()
            unit = 1.0 if measure in ("round_trips", "calls_per_message") else float(per_trip)
            difference = found[measure] = MeanDifference.of(by_group(differences[measure]), unit)
        low, high = (limit if math.isfinite(limit) else None for limit in difference.interval(SHOWN))
        values = (mean(base[measure].where(paired)), mean(new[measure].where(paired)), difference.mean, low, high)
        row |= {f"{measure}_{part}": value for part, value in zip(_PARTS, values, strict=False)}

    checked_trips = by_group(differences["round_trips"].where(differences["accuracy"].notna()))
    evidence = Evidence(
        accuracy,
        found.get("round_trips"),
        found.get("latency_s"),
        MeanDifference.of(checked_trips) if len(checked_trips) else None,
    )
    row["verdict"], row["reverse_verdict"] = verdict(evidence, margins), verdict(evidence.reversed(), margins)
    row["largest_accuracy_loss"] = max(0.0, -accuracy.interval(MARGIN)[0]) if accuracy else None
    if row["verdict"] in ("inconclusive", "fewer_trips"):
        row["cases_needed"] = cases_to_settle(evidence, margins, len(base))
    row = dict.fromkeys(_COLUMNS) | row
    return row | {"summary": describe(row, *names, margins)}


def _due_to_optional_calls(base: pd.DataFrame, new: pd.DataFrame, differences: pd.DataFrame) -> "pd.Series[float]":
    """The part of each case's difference in round trips that skipping optional calls could explain."""
    trips, calls = differences["round_trips"], differences["optional_calls"]
    turns = base["optional_turns"].where(calls < 0, new["optional_turns"])
    explained = pd.concat([trips.abs(), calls.abs(), turns], axis=1).min(axis=1)
    return (np.sign(trips) * explained).where(trips * calls > 0, 0.0).where(trips.notna())


def arms(trials: pd.DataFrame, manifest: Manifest) -> dict[tuple[str, str], pd.DataFrame]:
    return {
        (model, strategy): by_case(trials[(trials["model"] == model) & (trials["strategy"] == strategy)])
        for model in (each["label"] for each in manifest.models)
        for strategy in manifest.planned[model]
    }


def compare_strategies(trials: pd.DataFrame, manifest: Manifest) -> pd.DataFrame:
    by_arm, baseline = arms(trials, manifest), manifest.strategies[0].name
    rows = [
        {"model": model, "strategy": strategy, "baseline": baseline}
        | compare(by_arm.get((model, baseline), arm.iloc[:0]), arm, manifest.margins, (baseline, strategy))
        | {"origin": origins(trials[trials["model"] == model])}
        for (model, strategy), arm in by_arm.items()
        if strategy != baseline
    ]
    return _frame(rows, ("model", "strategy", "baseline"))


def compare_models(trials: pd.DataFrame, manifest: Manifest) -> pd.DataFrame:
    by_arm, labels = arms(trials, manifest), [model["label"] for model in manifest.models]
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
    frame = pd.DataFrame(rows, columns=[*key, *_COLUMNS])
    frame = frame.astype({name: "float64" for name in _COLUMNS[4:] if frame[name].dtype == object})
    return frame.astype({"cases_needed": "Int64"})
