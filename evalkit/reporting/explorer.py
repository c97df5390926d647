"""The data behind the page's trial explorer, kept within a size that a browser opens at once."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from evalkit.analysis.audit_results import AuditResults
from evalkit.analysis.results import Results
from evalkit.reporting.audit_words import advice
from evalkit.reporting.passing import CORRECTNESS, passing_in
from evalkit.reporting.transcripts import Spare, backgrounds, shown, transcript
from evalkit.text import printable

MAX_ROWS = 40_000
_TRANSCRIPT_BYTES = 6_000_000
_LONGEST_SYSTEM_TEXT = 40_000
_ROW_COLUMNS = (
    *("repeat", "status", "correct", "faults", "round_trips", "excess_round_trips", "calls", "latency_s", "cost_usd"),
    "possibly_saveable_round_trips",
)
_MOST_FINDINGS = 200


@dataclass
class ExplorerData:
    """The trials that a page embeds."""

    pieces: list[str]  # together, one JSON value that is safe inside a script element
    rows: int
    transcripts: int
    is_of_an_audit: bool


def _script_json(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"))
    return text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")


def explorer_data(results: Results, linked_cases: Collection[str]) -> ExplorerData:
    return _data(results, results.trials, _most_telling_first(results.trials, linked_cases))


def audit_explorer_data(results: AuditResults) -> ExplorerData:
    """The examples that the page links to come first, and then the conversations that waste most."""
    trials = results.trials
    examples = [*(each["case"] for each in results.broken_loops), *results.opportunities["example"]]
    examples += trials.nlargest(10, "cost_usd_low")["case"].tolist()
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
        tags=trials["conversation_id"].fillna("")
        + " "
        + trials["source"].map(_telling_names(trials["source"].unique())),
    )
    return _data(results, listed, order.sort_values(list(order.columns), kind="stable").index.tolist())


def _telling_names(paths: Collection[str]) -> dict[str, str]:
    """A file's name, or its path where another has that name too."""
    taken = Counter(Path(each).name for each in paths)
    return {each: each if taken[Path(each).name] > 1 else Path(each).name for each in paths}


def _findings(results: Results | AuditResults) -> list[list[str]]:
    """By number, with the conversations of each."""
    if isinstance(results, Results):
        return []
    titles = {each.number: f"{each.brief} ({each.confidence})" for each in advice(results, _MOST_FINDINGS)}
    return [
        [printable(titles[n]), cases] if n in titles else ["", ""]
        for n, cases in enumerate(results.opportunities["cases"])
    ]


def _data(results: Results | AuditResults, trials: pd.DataFrame, ranked: list[int]) -> ExplorerData:
    ranked, background_of = ranked[:MAX_ROWS], backgrounds(results)
    pieces, size, pairing = ['{"transcripts":['], 0, None
    slots: dict[int, int] = {}
    systems, spare = {"": 0}, Spare()
    for offset, trial in zip(ranked, results.folder.trials_at(ranked), strict=False):
        # A case's strategies are kept or left out together, unless they alone would pass the limit by far.
        if size > _TRANSCRIPT_BYTES * (1.3 if pairing == (trial.case, trial.repeat) else 1):
            break
        background = background_of(trial)
        if background.system not in systems:
            systems[background.system] = len(systems)
            size += min(len(background.system), _LONGEST_SYSTEM_TEXT)
        room = spare.characters
        text = _script_json(transcript(trial, background, spare) | {"system": systems[background.system]})
        in_whole_results = room - spare.characters  # which have a limit of their own
        pairing, size = (trial.case, trial.repeat), size + len(text) - in_whole_results
        pieces.append("," + text if slots else text)
        slots[offset] = len(slots)

    trials = trials[trials.index.isin(ranked)]
    cases = trials.drop_duplicates("case")
    case_numbers = {case: number for number, case in enumerate(cases["case"])}
    keys = list(zip(trials["model"], trials["strategy"], strict=True))
    arms = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    listed = trials[list(_ROW_COLUMNS)].round({"latency_s": 3, "cost_usd": 5})
    columns = {name: [None if pd.isna(value) else value for value in listed[name].tolist()] for name in _ROW_COLUMNS}
    columns["case"] = [case_numbers[case] for case in trials["case"]]
    columns["arm"] = [arms[key] for key in keys]
    columns["transcript"] = [slots.get(offset) for offset in trials.index]
    words = passing_in(results) if isinstance(results, Results) else CORRECTNESS
    rest = {
        "audit": isinstance(results, AuditResults),
        "words": [words.passed, words.failed],
        "arms": list(arms),
        "findings": _findings(results),
        "cases": [[printable(case), shown(tags, 200)] for case, tags in zip(cases["case"], cases["tags"], strict=True)],
        "systems": [shown(text, _LONGEST_SYSTEM_TEXT) for text in systems],
        "columns": columns,
    }
    pieces.append("]," + _script_json(rest)[1:])
    return ExplorerData(pieces, len(trials), len(slots), bool(rest["audit"]))


def _most_telling_first(trials: pd.DataFrame, linked_cases: Collection[str]) -> list[int]:
    """What the page links to, then cases on which the arms disagree, then failures, then waste; early repeats first."""
    wrong = (~trials["correct"]).fillna(False).astype(int) + (trials["status"] == "error")
    together = [trials["case"], trials["repeat"]]
    worst, best = wrong.groupby(together).transform("max"), wrong.groupby(together).transform("min")
    waste = trials["excess_round_trips"].fillna(0).groupby(together).transform("max")
    telling = trials["repeat"].where(trials["case"].isin(linked_cases) & ((waste > 0) | (worst > 0)))
    is_linked = (trials["repeat"] == telling.groupby(trials["case"]).transform("min")).fillna(False)
    order = {"later": ~is_linked, "disagree": best - worst, "wrong": -worst, "waste": -waste}
    ranks = pd.DataFrame(order | {"repeat": trials["repeat"]})
    return ranks.sort_values(list(ranks.columns), kind="stable").index.tolist()
