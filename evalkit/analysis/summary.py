"""One row per model and strategy, with every denominator."""

from typing import Any

import pandas as pd

from evalkit.json_values import Json
from evalkit.stats.intervals import wilson
from evalkit.store.frames import counts_for_efficiency, sample_units
from evalkit.store.manifest import Manifest

_MEANS = (
    *("round_trips", "min_round_trips", "excess_round_trips", "requests", "calls", "calls_per_message"),
    *("blocks_per_message", "latency_s", "model_s", "tool_s", "ttft_s", "input_tokens", "output_tokens"),
    "cached_tokens",
)
_TOTALS = ("retries", "repairs", "tool_errors", "unjudged", "stale")
METRICS = (
    *("planned", "trials", "scored", "errors", "skipped", "not_run", "checked", "correct", "crashed"),
    *("off_record", "off_record_share"),
    *("accuracy", "accuracy_low", "accuracy_high", "pass_k", "k", "pass_k_cases", "efficiency_trials", *_MEANS),
    *("latency_p50_s", "latency_p95_s", "cost_usd", "uncached_cost_usd", "cost_per_correct_usd", "judge_cost_usd"),
    *("batch_use", "first_message_accuracy", "first_message_trials", "min_round_trips_trials", "side_requests"),
    *_TOTALS,
)


def summarize(trials: pd.DataFrame, manifest: Manifest) -> pd.DataFrame:
    offers_batch = {strategy.name: bool(strategy.wordings) for strategy in manifest.strategies}
    rows = []
    for model in manifest.models:
        for strategy, planned in manifest.planned[model.label].items():
            arm = trials[(trials["model"] == model.label) & (trials["strategy"] == strategy)]
            names = {
                "model": model.label,
                "strategy": strategy,
                "provider": model.provider,
                "origin": origins(arm),
            }
            rows.append(names | _measures(arm, planned, offers_batch[strategy]))
    frame = pd.DataFrame(rows, columns=["model", "strategy", "provider", "origin", *METRICS])
    return frame.astype({name: "float64" for name in METRICS if frame[name].dtype == object})


def origins(trials: pd.DataFrame) -> str:
    return " ".join(sorted(trials["origin"].unique()))


def _number(value: Any) -> float | None:
    return None if pd.isna(value) else float(value)


def _measures(arm: pd.DataFrame, planned: int, offers_batch: bool) -> Json:
    scored = arm[arm["scored"]]
    answered = scored[scored["status"] != "error"]
    checked = scored[scored["correct"].notna()]
    efficient = scored[counts_for_efficiency(scored)]
    correct = int(checked["correct"].sum())
    cost, uncached_cost = (
        float(arm[name].sum()) if len(scored) and answered[name].notna().all() else None
        for name in ("cost_usd", "uncached_cost_usd")
    )
    row: Json = {
        "planned": planned,
        "trials": len(arm),
        "scored": len(scored),
        "errors": int((arm["status"] == "error").sum()),
        "skipped": int((arm["status"] == "skipped").sum()),
        "not_run": max(planned - len(arm), 0),
        "checked": len(checked),
        "correct": correct,
        "efficiency_trials": len(efficient),
        "latency_p50_s": _number(efficient["latency_s"].quantile(0.5)),
        "latency_p95_s": _number(efficient["latency_s"].quantile(0.95)),
        "cost_usd": cost,
        "uncached_cost_usd": uncached_cost,
        "cost_per_correct_usd": float(checked["cost_usd"].sum()) / correct if correct and cost is not None else None,
        "batch_use": _number((scored["batch_blocks"].fillna(0) > 0).mean()) if offers_batch else None,
        "first_message_accuracy": _number(scored["first_message_complete"].mean()),
        "first_message_trials": int(scored["first_message_complete"].count()),
        "judge_cost_usd": _number(arm["judge_cost_usd"].sum(min_count=1)),
        "side_requests": _number(arm["side_requests"].sum(min_count=1)),
        "off_record": int((arm["status"] == "off_record").sum()),
        "off_record_share": _number((scored["status"] == "off_record").mean()),
        "crashed": int((arm["status"] == "crashed").sum()),
        "min_round_trips_trials": int(efficient["min_round_trips"].count()),
    }
    row |= {name: _number(efficient[name].mean()) for name in _MEANS}
    row |= {name: int(arm[name].sum()) for name in _TOTALS}
    if len(checked):
        row["accuracy"] = correct / len(checked)
        row["accuracy_low"], row["accuracy_high"] = wilson(row["accuracy"], sample_units(checked).nunique())
        by_case = checked.groupby("case")["correct"].agg(["size", "min"])
        whole = by_case[by_case["size"] == by_case["size"].max()]
        row |= {"pass_k": float(whole["min"].mean()), "k": int(whole["size"].max()), "pass_k_cases": len(whole)}
    return row
