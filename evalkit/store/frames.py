"""A record as tables: a row per trial, per turn and per call."""

import dataclasses
import operator
import sys
import types
import typing
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from evalkit.json_values import Json
from evalkit.text import as_text, shorten
from evalkit.trial import Call, Scores, Traced, Trial, Turn

KEY = ("case", "model", "strategy", "repeat")
_SCORES = tuple(field.name for field in dataclasses.fields(Scores))
TRIAL_COLUMNS = (*KEY, "provider", "status", *_SCORES, "origin", "group", "tags", "date", "detail")
TURN_COLUMNS = (
    *("turn", "blocks", "calls", "stop", "provider_stop", "text"),
    *("input_tokens", "output_tokens", "model_s", "cached_tokens", "tool_s", "ttft_s", "part", "user"),
)
CALL_COLUMNS = (
    *("turn", "id", "provider_id", "parent_id", "name", "arguments", "error", "repairs"),
    *("ready_s", "started_s", "ended_s", "part"),
)
_cells_of_a_turn = operator.attrgetter(*TURN_COLUMNS[3:])
_ROWS_AT_ONCE = 1000


def dtypes(*records: type) -> dict[str, str]:
    """Of each field of these classes, from its annotation."""

    def dtype(hint: Any) -> str:
        kinds = typing.get_args(hint) if isinstance(hint, types.UnionType) else (hint,)
        return {bool: "boolean", int: "Int64", float: "float64"}.get(kinds[0], "object")

    return {name: dtype(hint) for record in records for name, hint in typing.get_type_hints(record).items()}


_TRIAL_DTYPES = dtypes(Trial, Scores, Traced)
TURN_DTYPES = dtypes(Turn) | dict.fromkeys(("repeat", "turn", "blocks", "calls", "part", "conversation"), "int64")
CALL_DTYPES = dtypes(Call) | dict.fromkeys(("repeat", "turn", "part", "conversation"), "int64")


def trials_frame(records: Iterable[tuple[int, Json]], *more_columns: str) -> pd.DataFrame:
    """The index is each trial's offset in trials.jsonl."""
    parts, rows, names = [], {}, (*TRIAL_COLUMNS, *more_columns)
    for offset, record in records:
        scores = record["scores"]
        record |= record.get("traced") or {}
        record["tags"] = " ".join(record.get("tags") or ())
        rows[offset] = [_shared(scores.get(name, record.get(name))) for name in names]
        if len(rows) == _ROWS_AT_ONCE:
            parts.append(_typed(rows, names))
            rows = {}
    return pd.concat([*parts, _typed(rows, names)] if rows or not parts else parts)


def _shared(value: Any) -> Any:
    return sys.intern(value) if isinstance(value, str) else value


def _typed(rows: dict[int, list[Any]], names: tuple[str, ...]) -> pd.DataFrame:
    columns = list(zip(*rows.values(), strict=True)) or [()] * len(names)
    index = pd.Index(list(rows), dtype="int64")
    return pd.DataFrame(
        {
            name: pd.Series(values, index=index, dtype=_TRIAL_DTYPES[name])
            for name, values in zip(names, columns, strict=True)
        }
    )


def turn_rows(key: Iterable[Any], turns: list[Turn]) -> Iterator[list[Any]]:
    for number, turn in enumerate(turns, 1):
        yield [*key, number, len(turn.blocks), len(turn.calls), *_cells_of_a_turn(turn)]


def call_rows(key: Iterable[Any], turns: list[Turn]) -> Iterator[list[Any]]:
    for number, turn in enumerate(turns, 1):
        for call in turn.calls:
            named = call.id, call.provider_id, call.parent_id, call.name, as_text(call.arguments)
            times = call.ready_s, call.started_s, call.ended_s
            yield [*key, number, *named, call.error, " ".join(call.repairs), *times, turn.part]


def counts_for_efficiency(trials: pd.DataFrame) -> "pd.Series[bool]":
    """Correct trials, and the completed ones of unchecked cases. A model that gives up takes few round trips."""
    return trials["correct"].fillna(trials["status"] == "completed").astype(bool)


def unit_of(group: str | None, case: str) -> str:
    """The statistical sample that a case belongs to, as `sample_units` names it."""
    return f"group {group}" if group else f"case {case}"


def sample_units(trials: pd.DataFrame) -> "pd.Series[str]":
    return ("group " + trials["group"].fillna("")).where(trials["group"].notna(), "case " + trials["case"])


def commonest_cause(details: "pd.Series[str]") -> str:
    """A trial that was not sent, after others had failed so, has their cause."""
    causes = details.fillna("").str.split("\n").str[0].str.replace(r" \(Not sent: .*", "", regex=True)
    return shorten(str(causes.mode()[0]), 400)


def plain_records(frame: pd.DataFrame) -> list[Json]:
    """Rows with None for every kind of missing value."""
    names = list(map(str, frame.columns))
    return [dict(zip(names, row, strict=True)) for row in plain_rows(frame)]


def plain_rows(frame: pd.DataFrame) -> list[list[Any]]:
    rows: list[list[Any]] = frame.to_numpy(dtype=object).tolist()
    missing = frame.isna().to_numpy().tolist()
    return [
        [None if gap else value for value, gap in zip(*pair, strict=True)] for pair in zip(rows, missing, strict=True)
    ]
