"""The tables of a run: a row per trial, per turn and per call."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pandas as pd

from evalkit.scoring.scores import SCORE_COLUMNS
from evalkit.store.folder import RunFolder
from evalkit.store.manifest import Manifest
from evalkit.trace import Json

KEY = ("case", "model", "strategy", "repeat")
_TEXT_COLUMNS = (
    "case",
    "model",
    "strategy",
    "provider",
    "status",
    "origin",
    "group",
    "tags",
    "date",
    "detail",
    "faults",
)
_BOOLEAN_COLUMNS = ("correct", "first_message_complete", "stale")
_RELEASED_SCORES = SCORE_COLUMNS.index("stale") + 1  # later ones go last, so that no column of a CSV file moves
TRIAL_COLUMNS = (
    *(*KEY, "provider", "status", *SCORE_COLUMNS[:_RELEASED_SCORES]),
    *("origin", "group", "tags", "date", "detail", *SCORE_COLUMNS[_RELEASED_SCORES:]),
)
TURN_COLUMNS = (
    "turn",
    "blocks",
    "calls",
    "stop",
    "provider_stop",
    "text",
    "input_tokens",
    "output_tokens",
    "model_s",
    "cached_tokens",
    "tool_s",
    "ttft_s",
)
CALL_COLUMNS = (
    "turn",
    "id",
    "provider_id",
    "parent_id",
    "name",
    "arguments",
    "error",
    "repairs",
    "ready_s",
    "started_s",
    "ended_s",
)
RowMaker = Callable[[list[Any], list[Json]], Iterator[list[Any]]]
_ROWS_AT_ONCE = 1000


def trials_frame(folder: RunFolder, manifest: Manifest) -> pd.DataFrame:
    """In the order of the plan. The index is each trial's offset in trials.jsonl."""
    parts, rows = [], {}
    for offset, record in folder.records():
        scores = record["scores"]
        if "uncached_cost_usd" not in scores:  # the first runs hold only what was billed
            used_a_cache = any(turn["cached_tokens"] or turn["cache_write_tokens"] for turn in record["turns"])
            scores["uncached_cost_usd"] = None if used_a_cache else scores["cost_usd"]
        record["tags"] = " ".join(record.get("tags") or ())
        rows[offset] = [_shared(scores[name] if name in scores else record.get(name)) for name in TRIAL_COLUMNS]
        if len(rows) == _ROWS_AT_ONCE:
            parts.append(_typed(rows))
            rows = {}
    frame = pd.concat([*parts, _typed(rows)] if rows or not parts else parts).drop_duplicates(list(KEY), keep="last")
    order: dict[str, dict[str, int]] = {
        "case": {case_id: position for case_id, (position, _) in manifest.cases.items()},
        "model": {model["label"]: position for position, model in enumerate(manifest.models)},
        "strategy": {strategy.name: position for position, strategy in enumerate(manifest.strategies)},
    }
    return frame.sort_values(
        list(KEY), key=lambda column: column.map(order[str(column.name)]) if column.name in order else column
    )


def _shared(value: Any) -> Any:
    return sys.intern(value) if isinstance(value, str) else value


def _typed(rows: dict[int, list[Any]]) -> pd.DataFrame:
    def dtype(name: str) -> str:
        if name in _TEXT_COLUMNS:
            return "object"
        if name in _BOOLEAN_COLUMNS:
            return "boolean"
        return "float64" if name.endswith(("_s", "_usd", "_per_message")) else "Int64"

    columns = list(zip(*rows.values(), strict=True)) or [()] * len(TRIAL_COLUMNS)
    index = pd.Index(list(rows), dtype="int64")
    return pd.DataFrame(
        {
            name: pd.Series(values, index=index, dtype=dtype(name))
            for name, values in zip(TRIAL_COLUMNS, columns, strict=True)
        }
    )


def records_at(folder: RunFolder, offsets: Iterable[int]) -> Iterator[Json]:
    """One trial at a time, so that a run's transcripts are never all in memory."""
    with folder.open_trials() as file:
        for offset in offsets:
            file.seek(offset)
            yield json.loads(file.readline())


def turn_rows(key: Iterable[Any], turns: list[Json]) -> Iterator[list[Any]]:
    for number, turn in enumerate(turns, 1):
        yield [*key, number, len(turn["blocks"]), len(turn["calls"]), *(turn[name] for name in TURN_COLUMNS[3:])]


def call_rows(key: Iterable[Any], turns: list[Json]) -> Iterator[list[Any]]:
    for number, turn in enumerate(turns, 1):
        for call in turn["calls"]:
            shown = {
                "arguments": json.dumps(call["arguments"], ensure_ascii=False),
                "repairs": " ".join(call["repairs"]),
            }
            yield [*key, number, *(shown[name] if name in shown else call[name] for name in CALL_COLUMNS[1:])]


def counts_for_efficiency(trials: pd.DataFrame) -> "pd.Series[bool]":
    """Correct trials, and the completed ones of unchecked cases. A model that gives up takes few round trips."""
    return trials["correct"].fillna(trials["status"] == "completed").astype(bool)


def sample_units(trials: pd.DataFrame) -> "pd.Series[str]":
    return ("group " + trials["group"].fillna("")).where(trials["group"].notna(), "case " + trials["case"])


def plain_records(frame: pd.DataFrame) -> list[Json]:
    """Rows with None for every kind of missing value."""
    return [
        {str(name): None if pd.isna(value) else value for name, value in row.items()}
        for row in frame.to_dict("records")
    ]
