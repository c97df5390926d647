"""The data behind the page's trial explorer, kept within a size that a browser opens at once."""

import json
from dataclasses import dataclass
from typing import Any

import pandas as pd

from evalkit.analysis.results import Results
from evalkit.cases.history import PastMessage
from evalkit.text import as_text, printable, shorten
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
    ranked = _most_telling_first(results.trials)[:MAX_ROWS]
    pieces, size = ['{"transcripts":['], 0
    slots: dict[int, int] = {}
    pairing, histories = None, results.folder.histories()
    for offset, trial in zip(ranked, results.folder.trials_at(ranked), strict=False):
        text = _script_json(_transcript(trial, histories.get(trial.case, [])))
        # A case's strategies are kept or left out together, unless they alone would pass the limit by far.
        if size > _TRANSCRIPT_BYTES * (1.3 if pairing == (trial.case, trial.repeat) else 1):
            break
        pairing, size = (trial.case, trial.repeat), size + len(text)
        pieces.append("," + text if slots else text)
        slots[offset] = len(slots)

    trials = results.trials[results.trials.index.isin(ranked)]
    cases = trials.drop_duplicates("case")
    case_numbers = {case: number for number, case in enumerate(cases["case"])}
    arms = {(arm["model"], arm["strategy"]): number for number, arm in enumerate(results.arms)}
    listed = trials[list(_ROW_COLUMNS)].round({"latency_s": 3})
    columns = {name: [None if pd.isna(value) else value for value in listed[name].tolist()] for name in _ROW_COLUMNS}
    columns["case"] = [case_numbers[case] for case in trials["case"]]
    columns["arm"] = [arms[key] for key in zip(trials["model"], trials["strategy"], strict=True)]
    columns["transcript"] = [slots.get(offset) for offset in trials.index]
    names = [[_shown(case, 120), _shown(tags, 120)] for case, tags in zip(cases["case"], cases["tags"], strict=True)]
    pieces.append("]," + _script_json({"arms": list(arms), "cases": names, "columns": columns})[1:])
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


def _transcript(trial: Trial, history: list[PastMessage]) -> Json:
    notes = [*([trial.detail] if trial.detail else []), *trial.reasons[:_MOST_CALLS]]
    notes += [f"Failed attempt: {failure}" for failure in trial.failed_attempts[:5]]
    return {
        "prompt": _shown(trial.prompt, _LONGEST_TEXT),
        "history": [_shown(line, _LONGEST_VALUE) for past in history for line in past.lines][-_MOST_CALLS:],
        "state": None if trial.state is None else _shown(trial.state, _LONGEST_TEXT),
        "notes": [_shown(note, _LONGEST_TEXT) for note in notes],
        "turns": [
            {
                "user": turn.user and _shown(turn.user, _LONGEST_TEXT),
                "text": _shown(turn.text, _LONGEST_TEXT),
                "model": round(turn.model_s or 0, 3),
                "tools": round(turn.tool_s, 3),
                "stop": _shown(turn.provider_stop or turn.stop, 60),
                "more": max(len(turn.calls) - _MOST_CALLS, 0),
                "calls": [_call(call) for call in turn.calls[:_MOST_CALLS]],
            }
            for turn in trial.turns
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
