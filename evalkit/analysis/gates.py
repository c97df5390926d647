"""Pass or fail for one run against another. What is unknown never passes."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

import pandas as pd

from evalkit.analysis.comparison import compare
from evalkit.analysis.frames import KEY
from evalkit.analysis.results import Results
from evalkit.analysis.verdicts import Setting
from evalkit.errors import EvalkitError, suggest
from evalkit.store.manifest import Margins
from evalkit.text import count
from evalkit.trace import Json

FAIL_ON = ("worse", "inconclusive", "any-regression")


@dataclass
class Gate:
    rows: list[Json] = field(default_factory=list)  # each with its `changes`
    incomplete: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    edited_cases: list[str] = field(default_factory=list)


def compare_runs(
    base: Results, new: Results, fail_on: Collection[str], margins: Margins, renamed: Mapping[str, str]
) -> Gate:
    """`renamed` pairs a model of the base run with a differently named one of the new."""
    for old in renamed:
        if old not in base.manifest.planned:
            raise EvalkitError(f"--pair: the base run has no model '{old}'. {suggest(old, base.manifest.planned)}")
    before = {(renamed.get(model, model), strategy): arm for (model, strategy), arm in base.set_ups.arms.items()}
    after = new.set_ups.arms
    common = [key for key in before if key in after]
    if not common or not set(base.manifest.cases) & set(new.manifest.cases):
        what = "case" if common else "model and strategy"
        fix = "Run the same dataset in both." if common else "To compare two models, add --pair OLD=NEW."
        raise EvalkitError(f"The two runs have no {what} in common. {fix}")
    gate = Gate(incomplete=list(_gaps(base, new, renamed)))
    now = new.manifest.cases
    gate.edited_cases = [
        case for case, (_, content) in base.manifest.cases.items() if case in now and now[case][1] != content
    ]
    for model, strategy in common:
        row = compare(
            before[model, strategy], after[model, strategy], margins, ("the base run", "the new run"), Setting()
        )
        changes = _changes(before[model, strategy], after[model, strategy])
        gate.rows.append(row | {"model": model, "strategy": strategy, "changes": changes})
        name, regressions = f"{model} under {strategy}", sum(change["worse"] for change in changes)
        if row["verdict"] == "worse":
            gate.failures.append(f"{name} is worse.")
        elif not row["round_trips_cases"]:
            if len(before[model, strategy]) or len(after[model, strategy]):
                gate.failures.append(
                    f"{name} has no case that both runs solved, so its round trips cannot be compared."
                )
        elif "inconclusive" in fail_on and row["verdict"] not in ("same", "better"):
            gate.failures.append(f"{name} is not shown to be the same or better: it is {row['verdict']}.")
        elif "any-regression" in fail_on and regressions:
            gate.failures.append(f"{name} regressed on {count(regressions, 'case')}.")
    if not any(row["cases"] for row in gate.rows):
        gate.failures.append("No case was scored in both runs.")
    return gate


def _gaps(base: Results, new: Results, renamed: Mapping[str, str]) -> Iterator[str]:
    for name, results in (("base", base), ("new", new)):
        for column, what in (("errors", "ended in an error"), ("not_run", "were not run"), ("stale", "are stale")):
            if number := results.total(column):
                yield f"In the {name} run, {count(number, 'trial')} {what}."

    if bool(base.total("unjudged")) != bool(new.total("unjudged")):
        yield "Only one of the runs had its `judge` criteria checked. Give both the same --judge."

    def keys(trials: pd.DataFrame) -> list[tuple[str, ...]]:
        return list(trials.loc[trials["status"] != "skipped", list(KEY)].itertuples(index=False, name=None))

    present = set(keys(new.trials))
    if missing := [key for key in keys(base.trials) if (key[0], renamed.get(key[1], key[1]), *key[2:]) not in present]:
        case, model, strategy, _ = missing[0]
        yield (
            f"The new run lacks {count(len(missing), 'trial')} of the base run, such as {case} for {model} under "
            f"{strategy}."
        )


def _changes(base: pd.DataFrame, new: pd.DataFrame) -> list[Json]:
    """The cases whose accuracy or round trips changed, the regressions first."""
    base, new = base.align(new, join="inner", axis=0)
    accuracy, trips = new["accuracy"] - base["accuracy"], new["round_trips"] - base["round_trips"]
    stopped_finishing = base["round_trips"].notna() & new["round_trips"].isna()
    changes = []
    for case in base.index[(accuracy.abs() > 1e-9) | (trips.abs() > 1e-9) | stopped_finishing]:
        parts = (
            [f"correct {base['accuracy'][case]:.0%} → {new['accuracy'][case]:.0%}"]
            if abs(accuracy[case]) > 1e-9
            else []
        )
        parts += (
            [f"round trips {base['round_trips'][case]:.3g} → {new['round_trips'][case]:.3g}"]
            if abs(trips[case]) > 1e-9
            else []
        )
        worse = bool(accuracy[case] < -1e-9 or trips[case] > 1e-9 or stopped_finishing[case])
        changes.append({"case": case, "worse": worse, "text": ", ".join(parts) or "no longer completes"})
    return sorted(changes, key=lambda change: not change["worse"])
