"""Accuracy against cost or latency, with a point for each set-up."""

import math
from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.reporting.comparison_words import dollars_per_thousand, seconds
from evalkit.store.frames import plain_records
from evalkit.text import shorten

LEFT, RIGHT, TOP, BOTTOM = 44, 428, 18, 206
_MOST_LABELS, _LINE, _LETTER = 6, 13, 7.2  # the last two in pixels
_MOST_COLOURS = 6
_WIDE = 10  # times the least, from which the scale is logarithmic


@dataclass
class Point:
    """Its label may stand below it, to make room."""

    x: float
    y: float
    title: str
    colour: int | None  # None where there are too many models to tell apart
    is_best: bool
    is_baseline: bool
    label: str = ""
    label_y: float = 0.0

    @property
    def label_span(self) -> tuple[float, float]:
        """To its right, as far as the chart's edge allows."""
        width = _LETTER * len(self.label)
        start = round(max(min(self.x + 4, RIGHT + 10 - width), LEFT), 1)
        return start, start + width


@dataclass
class Scatter:
    """Ticks are places with their labels."""

    measure: str
    models: list[str]  # by colour, where that tells them apart
    points: list[Point]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def scatter(results: Results) -> Scatter | None:
    """Failures count in the cost, which is with caching, as the table's is."""
    scored = results.trials[results.trials["correct"].notna()]  # as the accuracy is
    cost = "steady_cost_usd"
    means = scored.groupby(["model", "strategy"])[[cost, "latency_s"]].mean()
    accuracy = {(arm["model"], arm["strategy"]): arm["accuracy"] for arm in results.arms if arm["checked"]}
    arms = [arm for arm in plain_records(results.ranking) if (arm["model"], arm["strategy"]) in accuracy]
    if len(arms) < 2:
        return None
    by_cost = bool((means[cost] > 0).all())
    amounts, text = (
        means[cost if by_cost else "latency_s"].fillna(0),
        dollars_per_thousand if by_cost else seconds,
    )
    least, most = (pick(amounts[key] for key in accuracy) for pick in (min, max))
    is_wide, lowest = most > _WIDE * least > 0, min(math.floor(10 * min(accuracy.values()) - 0.2), 8) / 10
    lowest = max(lowest, 0)

    def x(amount: float) -> float:
        share = 0.06 + 0.88 * math.log(amount / least, most / least) if is_wide else 0.94 * amount / (most or 1)
        return round(LEFT + (RIGHT - LEFT) * share, 1)

    def y(rate: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (rate - lowest) / (1 - lowest), 1)

    models, points = [each.label for each in results.manifest.models], list[Point]()
    for arm in arms:
        key = arm["model"], arm["strategy"]
        title = f"{key[0]} with {key[1]}: {accuracy[key]:.0%}, {text(amounts[key])}"
        point = Point(
            x(amounts[key]),
            y(accuracy[key]),
            title,
            models.index(key[0]) if len(models) <= _MOST_COLOURS or not points else None,
            bool(arm["recommended"]) and (len(arms) <= _MOST_LABELS or not points),
            key[1] == results.set_ups.baseline,
        )
        if len(arms) <= _MOST_LABELS or not points:
            point.label = (
                shorten(key[1], 24) if len(models) <= _MOST_COLOURS else f"{shorten(key[0], 30)}, {shorten(key[1], 14)}"
            )
            _make_room(point, points)
        points.append(point)
    ticks = [least, math.sqrt(least * most), most] if is_wide else [0, most / 2, most]
    return Scatter(
        "cost of 1,000 tasks" if by_cost else "mean latency",
        models if 1 < len(models) <= _MOST_COLOURS else [],
        points[::-1],  # the best are drawn last, on top
        [(x(each), text(each) if each else "0") for each in ticks],
        [(y(each), f"{each:.0%}") for each in (lowest, (1 + lowest) / 2, 1)],
    )


def _make_room(point: Point, others: list[Point]) -> None:
    start, end = point.label_span
    beside = [each.label_y for each in others if each.label and each.label_span[0] < end and start < each.label_span[1]]
    step = -_LINE if point.y > (TOP + BOTTOM) / 2 else _LINE
    point.label_y = point.y + step * 1.2 + 4
    while any(abs(point.label_y - each) < _LINE - 1 for each in beside):
        point.label_y += step
