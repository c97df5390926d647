"""The data behind the page's trial explorer, kept within a size that a browser opens at once."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from evalkit.analysis.audits import AuditResults, past_of
from evalkit.analysis.results import Results
from evalkit.cases.history import PastMessage
from evalkit.reporting.audit_words import chains_of, notes_by_turn
from evalkit.text import NOT_RECORDED, as_text, printable, shorten
from evalkit.trace import Call, Json, Trial

MAX_ROWS = 40_000
_TRANSCRIPT_BYTES = 6_000_000
_LONGEST_TEXT, _LONGEST_VALUE, _MOST_CALLS = 3000, 600, 60
_ROW_COLUMNS = ("repeat", "status", "correct", "faults", "round_trips", "excess_round_trips", "calls", "latency_s")


@dataclass
class ExplorerData:
    pieces: list[str]  # together, one JSON value that is safe inside a script element
    rows: int
    transcripts: int


def _script_json(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"))
    return text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")


def explorer_data(results: Results) -> ExplorerData:
    histories = results.folder.histories()
    ranked = _most_telling_first(results.trials)
    return _data(results, results.trials, ranked, lambda trial: _transcript(trial, histories.get(trial.case, []), {}))


def audit_explorer_data(results: AuditResults) -> ExplorerData:
    """The examples that the page links to come first, and then the conversations that waste most."""
    trials, chains = results.trials, chains_of(results)
    examples = [*(each["case"] for each in results.broken_loops), *results.opportunities["example"]]
    order = pd.DataFrame(
        {
            "example": trials["case"].map({case: n for n, case in reversed(list(enumerate(examples)))}),
            "likely": -trials["saveable_round_trips"].astype(float),
            "possible": -trials["possibly_saveable_round_trips"].astype(float),
        }
    )
    listed = trials.assign(
        excess_round_trips=trials["saveable_round_trips"],
        latency_s=trials["latency_s"].fillna(trials["model_s"]),
        tags=trials["conversation_id"].fillna("") + " " + trials["source"].map(lambda path: Path(path).name),
    )

    def transcript(trial: Trial) -> Json:
        return _transcript(trial, past_of(trial), notes_by_turn(trial, chains))

    return _data(results, listed, order.sort_values(list(order.columns), kind="stable").index.tolist(), transcript)


def _data(
    results: Results, trials: pd.DataFrame, ranked: list[int], transcript: Callable[[Trial], Json]
) -> ExplorerData:
    ranked, is_an_audit = ranked[:MAX_ROWS], isinstance(results, AuditResults)
    pieces, size, pairing = ['{"transcripts":['], 0, None
    slots: dict[int, int] = {}
    for offset, trial in zip(ranked, results.folder.trials_at(ranked), strict=False):
        text = _script_json(transcript(trial))
        # A case's strategies are kept or left out together, unless they alone would pass the limit by far.
        if size > _TRANSCRIPT_BYTES * (1.3 if pairing == (trial.case, trial.repeat) else 1):
            break
        pairing, size = (trial.case, trial.repeat), size + len(text)
        pieces.append("," + text if slots else text)
        slots[offset] = len(slots)

    trials = trials[trials.index.isin(ranked)]
    cases = trials.drop_duplicates("case")
    case_numbers = {case: number for number, case in enumerate(cases["case"])}
    keys = list(zip(trials["model"], trials["strategy"], strict=True))
    arms = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    listed = trials[list(_ROW_COLUMNS)].round({"latency_s": 3})
    columns = {name: [None if pd.isna(value) else value for value in listed[name].tolist()] for name in _ROW_COLUMNS}
    columns["case"] = [case_numbers[case] for case in trials["case"]]
    columns["arm"] = [arms[key] for key in keys]
    columns["transcript"] = [slots.get(offset) for offset in trials.index]
    names = [[_shown(case, 120), _shown(tags, 120)] for case, tags in zip(cases["case"], cases["tags"], strict=True)]
    pieces.append(
        "]," + _script_json({"audit": is_an_audit, "arms": list(arms), "cases": names, "columns": columns})[1:]
    )
    return ExplorerData(pieces, len(trials), len(slots))


def _most_telling_first(trials: pd.DataFrame) -> list[int]:
    """Cases on which the arms disagree come first, then failures, then waste; first repeats before later ones."""
    wrong = (~trials["correct"]).fillna(False).astype(int) + (trials["status"] == "error")
    together = [trials["case"], trials["repeat"]]
    worst, best = wrong.groupby(together).transform("max"), wrong.groupby(together).transform("min")
    waste = trials["excess_round_trips"].fillna(0).groupby(together).transform("max")
    ranks = pd.DataFrame({"disagree": best - worst, "wrong": -worst, "waste": -waste, "repeat": trials["repeat"]})
    return ranks.sort_values(list(ranks.columns), kind="stable").index.tolist()


def _shown(value: Any, limit: int) -> str:
    return printable(shorten(as_text(value), limit))


def _transcript(trial: Trial, history: list[PastMessage], by_turn: dict[int, list[str]]) -> Json:
    notes = [*([trial.detail] if trial.detail else []), *trial.reasons[:_MOST_CALLS]]
    notes += [f"Failed attempt: {failure}" for failure in trial.failed_attempts[:5]]
    return {
        "prompt": _shown(trial.prompt, _LONGEST_TEXT),
        "history": [_shown(line, _LONGEST_VALUE) for past in history for line in past.lines][-_MOST_CALLS:],
        "state": None if trial.state is None else _shown(trial.state, _LONGEST_TEXT),
        "side": [_shown(turn.brief, _LONGEST_VALUE) for turn in trial.side_turns[:_MOST_CALLS]],
        "output": trial.output and _shown(trial.output[-_LONGEST_TEXT:], _LONGEST_TEXT),
        "notes": [_shown(note, _LONGEST_TEXT) for note in notes],
        "turns": [
            {
                "user": turn.user if turn.user is None else _shown(turn.user or NOT_RECORDED, _LONGEST_TEXT),
                "text": _shown(turn.text, _LONGEST_TEXT),
                "model": round(turn.model_s or 0, 3),
                "tools": round(turn.tool_s, 3),
                "stop": _shown(turn.provider_stop or turn.stop, 60),
                "more": max(len(turn.calls) - _MOST_CALLS, 0),
                "calls": [_call(call) for call in turn.calls[:_MOST_CALLS]],
            }
            | ({"notes": [_shown(note, _LONGEST_VALUE) for note in by_turn[number]]} if number in by_turn else {})
            for number, turn in enumerate(trial.turns, 1)
        ],
    }


def _call(call: Call) -> list[Any]:
    return [
        call.id,
        _shown(call.provider_id or "", 80),
        _shown(call.name, 80),
        _shown(call.arguments_text, _LONGEST_VALUE),
        _shown(call.error or call.output, _LONGEST_VALUE),
        int(bool(call.error)),
        round(call.started_s or 0, 3),
        round(call.ended_s or 0, 3),
        " ".join(call.repairs),
    ]
