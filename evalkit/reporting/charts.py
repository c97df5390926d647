"""The geometry of the page's charts. The template draws them in HTML and SVG, so they follow its width and colours."""

import math
from collections import Counter, defaultdict
from dataclasses import replace

from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting.comparison_words import saved_by_skipping, where_savings_count
from evalkit.reporting.tables import difference_text
from evalkit.stats.comparison import Comparison
from evalkit.store.frames import counts_for_efficiency, plain_records, plain_rows
from evalkit.text import count

_MOST_TAGS = 24
_CREDITED = ("accuracy", "round_trips")  # which skipping optional calls cannot flatter
_PLOT_LEFT, _PLOT_RIGHT, _PLOT_TOP, _PLOT_BOTTOM = 28, 310, 10, 140


def _stacked(results: Results, total: str, first: str, label: str) -> list[Json]:
    longest = max((arm[total] or 0 for arm in results.arms), default=0) or 1
    models: dict[str, list[Json]] = {}
    for arm in results.arms:
        whole = arm[total] or 0
        is_split = arm[first] is not None and arm.get(f"{first}_trials") in (None, arm["efficiency_trials"])
        part = min(arm[first], whole) if is_split else whole
        text = label.format(whole) if arm[total] is not None else "none solved" if arm["scored"] else "not scored"
        bar = {"strategy": arm["strategy"], "first": 100 * part / longest, "second": 100 * (whole - part) / longest}
        bar |= {"is_split": is_split, "label": text, "trials": arm["efficiency_trials"]}
        models.setdefault(arm["model"], []).append(bar | {"unchecked": arm["efficiency_trials"] - arm["correct"]})
    return [{"model": model, "bars": bars} for model, bars in models.items()]


def round_trip_bars(results: Results) -> list[Json]:
    return _stacked(results, "round_trips", "min_round_trips", "{:.2f}")


def latency_bars(results: Results) -> list[Json]:
    return _stacked(results, "latency_s", "model_s", "{:.2f} s")


def _as_the_advice_has_it(row: Comparison) -> Comparison:
    """Neither skipping optional calls nor giving up on unchecked cases saves anything."""
    stated = where_savings_count(row)
    name = row.strategy if stated is row else f"{row.strategy}, on {count(stated.cases, 'checked case')}"
    trips = stated["credited_round_trips" if saved_by_skipping(stated) else "round_trips"]
    return replace(stated, model=row.model, strategy=name, changes=stated.changes | {"round_trips": trips})


def difference_plots(comparison: list[Comparison]) -> list[Json]:
    rows = [_as_the_advice_has_it(row) for row in comparison if row.cases]
    plots = []
    for title, measure, pattern, scale, good in (
        ("Round trips", "round_trips", "{:+z.2f}", 1, -1),
        ("Accuracy, in points", "accuracy", "{:+z.1f}", 100, 1),
        ("Latency, in seconds", "latency_s", "{:+z.2f}", 1, -1),
        ("Cost, in $ per 1,000 tasks", "steady_cost_usd", "{:+z.2f}", 1000, -1),
    ):
        known = [row for row in rows if row[measure].is_known]
        spans = [(row[measure].low, row[measure].diff, row[measure].high) for row in known]
        reach = max((abs(each) for span in spans for each in span if not math.isnan(each)), default=0) or 1
        marks = []
        for row, span in zip(known, spans, strict=True):
            edges = zip(("low", "middle", "high"), span, (0, 50, 100), strict=True)
            places = {name: edge if math.isnan(value) else 50 + 47 * value / reach for name, value, edge in edges}
            direction = row.evidence.in_accuracy if measure == "accuracy" else row[measure].shown
            is_in_doubt = not row["accuracy"].cases or (measure not in _CREDITED and saved_by_skipping(row))
            tone = {good: "plain" if is_in_doubt else "good", -good: "bad", 0: "plain"}[direction]
            text = difference_text(row[measure], pattern, scale)
            marks.append({"model": row.model, "strategy": row.strategy, "tone": tone, "text": text} | places)
        if marks:
            left, right = ("better", "worse") if good < 0 else ("worse", "better")
            plots.append({"title": title, "marks": marks, "left": left, "right": right})
    return plots


def fan_out_plots(results: Results) -> list[Json]:
    trials = results.trials
    solved = trials[counts_for_efficiency(trials) & trials["fan_out"].notna()]
    if solved["fan_out"].nunique() < 2:
        return []
    means = solved.groupby(["model", "strategy", "fan_out"])["round_trips"].agg(["mean", "size"]).reset_index()
    widest, highest = int(means["fan_out"].max()), math.ceil(float(means["mean"].max()))

    def x(width: float) -> float:
        return round(_PLOT_LEFT + 8 + (_PLOT_RIGHT - _PLOT_LEFT - 16) * width / widest, 1)

    def y(trips: float) -> float:
        return round(_PLOT_BOTTOM - (_PLOT_BOTTOM - _PLOT_TOP) * trips / highest, 1)

    axes = {
        "x_ticks": [(x(width), width) for width in range(0, widest + 1, math.ceil(widest / 10))],
        "y_ticks": [(y(trips), trips) for trips in range(0, highest + 1, math.ceil(highest / 5))],
    }
    plots = []
    for model in (each.label for each in results.manifest.models):
        lines = []
        for colour, strategy in enumerate(results.manifest.strategies):
            points = plain_records(means[(means["model"] == model) & (means["strategy"] == strategy.name)])
            placed = [point | {"x": x(point["fan_out"]), "y": y(point["mean"])} for point in points]
            if placed:
                lines.append({"strategy": strategy.name, "colour": colour, "points": placed})
        if lines:
            plots.append({"model": model, "lines": lines} | axes)
    return plots


def tag_grid(results: Results) -> list[Json]:
    cases = defaultdict[str, set[str]](set)
    tallies = defaultdict[tuple[str, str, str], Counter[str]](Counter)
    columns = ["case", "model", "strategy", "tags", "correct", "excess_round_trips"]
    for case, model, strategy, tags, correct, excess in plain_rows(results.trials[columns]):
        for tag in tags.split():
            cases[tag].add(case)
            tally = tallies[tag, model, strategy]
            tally.update(
                correct=bool(correct), checked=correct is not None, solved=excess is not None, lost=excess or 0
            )

    def cell(tally: Counter[str]) -> Json:
        excess = tally["lost"] / tally["solved"] if tally["solved"] else None
        return {"correct": int(tally["correct"]), "checked": int(tally["checked"]), "excess": excess}

    return [
        {
            "tag": tag,
            "cases": len(cases[tag]),
            "cells": [cell(tallies[tag, arm["model"], arm["strategy"]]) for arm in results.arms],
        }
        for tag in sorted(cases, key=lambda tag: (-len(cases[tag]), tag))[:_MOST_TAGS]
    ]
