"""comparison.csv and model_comparison.csv."""

from collections.abc import Sequence

import pandas as pd

from evalkit.analysis.results import Results
from evalkit.reporting.comparison_words import describe
from evalkit.stats.comparison import MEASURES, Comparison

_WORDS = ("verdict", "advice", "reverse_verdict", "origin", "cause")
_NUMBERS = (
    *("cases", "groups", "unchecked_cases", "cases_needed", "cases_needed_low", "interval_level", "offer_input_tokens"),
    *("largest_accuracy_loss", "largest_round_trip_saving", "round_trips_saved_by_skipping"),
)
_PARTS: dict[str, tuple[str, ...]] = dict.fromkeys(MEASURES, ("base", "new", "diff", "low", "high", "cases"))
_PARTS |= dict.fromkeys(("credited_round_trips", "completion"), ("diff", "low", "high"))


def comparison_frame(results: Results) -> pd.DataFrame:
    return _frame(results.set_ups.against_the_baseline, "model", "strategy")


def model_comparison_frame(results: Results) -> pd.DataFrame:
    return _frame(results.set_ups.between_models, "strategy", "model")


def _frame(rows: Sequence[Comparison], shared: str, compared: str) -> pd.DataFrame:
    words = {name: [getattr(row, name) for row in rows] for name in (shared, compared, "baseline", *_WORDS)}
    words["summary"] = [describe(row, row.baseline, getattr(row, compared)) for row in rows]
    numbers = {name: [getattr(row, name) for row in rows] for name in _NUMBERS}
    numbers |= {
        f"{name}_{part}": [getattr(row[name], part) for row in rows] for name in _PARTS for part in _PARTS[name]
    }
    frame = pd.DataFrame(words | numbers, dtype=None if rows else object)
    return frame.astype(dict.fromkeys(() if rows else numbers, "float64") | dict.fromkeys(_NUMBERS[3:5], "Int64"))
