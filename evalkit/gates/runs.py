"""Pass or fail for one run against another. What is unknown never passes."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from evalkit.analysis.results import Results
from evalkit.errors import EvalkitError, suggest
from evalkit.gates.gate import BILL_MARGIN, Gate, rise
from evalkit.json_values import Json
from evalkit.stats.comparison import Comparison, compare
from evalkit.stats.intervals import MARGIN, SHOWN
from evalkit.stats.pairs import COSTS, Pairs
from evalkit.stats.set_ups import SetUp
from evalkit.stats.verdicts import Setting, collapse
from evalkit.store.frames import KEY
from evalkit.store.manifest import Margins
from evalkit.store.migrations import unpriced_simulations
from evalkit.text import count, points

_FEW = 3  # cases, below which those that both runs solved do not stand for the rest
_ENOUGH_TO_DOUBLE = 10  # cases. On fewer, chance often doubles a bill, so it has to be four times as large
_ADD_CASES = "Add cases or --repeats to settle it."


@dataclass
class RunGate(Gate):
    """With each set-up's comparison, and the cases that changed in it."""

    rows: list[tuple[Comparison, list[Json]]] = field(default_factory=list)
    edited_cases: list[str] = field(default_factory=list)


def compare_runs(
    base: Results, new: Results, fail_on: Collection[str], margins: Margins, renamed: Mapping[str, str]
) -> RunGate:
    """`renamed` pairs a model of the base run with a differently named one of the new."""
    for old in renamed:
        if old not in base.manifest.planned:
            raise EvalkitError(f"--pair: the base run has no model '{old}'. {suggest(old, base.manifest.planned)}")
    before = {(renamed.get(model, model), strategy): arm for (model, strategy), arm in base.set_ups.arms.items()}
    after = dict(new.set_ups.arms)
    common = [key for key in before if key in after]
    if not common or not set(base.manifest.cases) & set(new.manifest.cases):
        what = "case" if common else "model and strategy"
        fix = "Run the same dataset in both." if common else "To compare two models, add --pair OLD=NEW."
        raise EvalkitError(f"The two runs have no {what} in common. {fix}")
    gate = RunGate(incomplete=list(_gaps(base, new, renamed)))
    now = new.manifest.cases
    gate.edited_cases = [
        case for case, (_, content) in base.manifest.cases.items() if case in now and now[case][1] != content
    ]
    if unjudged := max(base.total("unjudged"), new.total("unjudged")):
        gate.doubts.append(f"{count(unjudged, '`judge` check')} never ran. Give both runs the same --judge.")
    for key in common:
        if key[0] in unpriced_simulations(base.manifest) | unpriced_simulations(new.manifest):
            before[key], after[key] = (
                each.assign(**dict.fromkeys((*COSTS, "bill"), math.nan)) for each in (before[key], after[key])
            )
    judge_set_ups(gate, {key: (before[key], after[key]) for key in common}, fail_on, margins)
    return gate


def judge_set_ups(
    gate: RunGate, arms: Mapping[SetUp, tuple[pd.DataFrame, pd.DataFrame]], fail_on: Collection[str], margins: Margins
) -> None:
    """Takes each set-up's two `by_case` frames. The set-ups share one chance of a false alarm."""
    setting, doubtful = Setting(min(SHOWN, 2 * SHOWN / len(arms)), BILL_MARGIN), MARGIN / len(arms)
    for (model, strategy), (base, new) in arms.items():
        row, changed = (
            replace(compare(base, new, margins, setting), model=model, strategy=strategy),
            _changes(base, new),
        )
        gate.rows.append((row, changed))
        if failure := _failure(row, changed, base, new, fail_on):
            gate.failures.append(f"{model} under {strategy} {failure}")
        elif doubt := _doubt(Pairs(base, new), margins, doubtful):
            gate.doubts.append(f"{model} under {strategy} {doubt}")
    if not any(row.cases for row, _ in gate.rows):
        gate.failures.append("No case was scored in both runs.")
    elif not gate.doubts and len(arms) > 1:
        together = (pd.concat(side) for side in zip(*arms.values(), strict=True))  # a case is still one sample
        if doubt := _fall(Pairs(*(each.reset_index(drop=True) for each in together)), margins, MARGIN):
            gate.doubts.append(f"Over all its set-ups, the new run {doubt}")


def _failure(
    row: Comparison, changed: list[Json], base: pd.DataFrame, new: pd.DataFrame, fail_on: Collection[str]
) -> str | None:
    evidence = row.evidence
    if bill := next((each for each in (evidence.bill, evidence.cost) if evidence.rose(each, BILL_MARGIN)), None):
        return f"costs more: {rise(bill.base, bill.base + bill.mean)} tasks."
    if row.verdict == "worse" or any(collapse(each, SHOWN) < 0 for each in (evidence.accuracy, evidence.completion)):
        return "is worse."
    if evidence.in_round_trips > 0 and evidence.in_accuracy == 0 and row.verdict != "same":
        return "takes more round trips."
    if len(new) and not new["round_trips"].count():
        return "solved nothing in the new run, so its round trips cannot be compared."
    if "inconclusive" in fail_on and row.verdict not in ("same", "better") and (len(base) or len(new)):
        return f"is not shown to be the same or better: it is {row.verdict}."
    if "any-regression" in fail_on and (regressions := sum(change["worse"] for change in changed)):
        return f"regressed on {count(regressions, 'case')}."
    return None


def _doubt(pairs: Pairs, margins: Margins, tail: float) -> str | None:
    """What looks like a regression, on too few cases to be shown."""
    if fall := _fall(pairs, margins, tail):
        return fall
    if unchecked := pairs.lost("accuracy"):
        return f"no longer checks {count(unchecked, 'case')}. Put the checks back, or make a new base run."
    if pairs.is_one_sided("bill"):
        return "has a cost in only one of the runs, so its bill cannot be compared. Both need a `price`, and usage."
    bill = pairs.measure("bill")
    if bill and bill.groups >= _FEW and bill.mean >= bill.base * (1 if bill.groups >= _ENOUGH_TO_DOUBLE else 3) > 0:
        return f"may cost more: {rise(bill.base, bill.base + bill.mean)} tasks. {_ADD_CASES}"
    for measure, share, what in (("bill", BILL_MARGIN, "cost more"), ("round_trips", 0, "took more round trips")):
        rises = pairs.by_group(pairs.new[measure] - (1 + share) * pairs.base[measure])
        change = pairs.measure(measure)
        if not (change and (rises > 0).all()):
            continue
        has_doubled = change.mean >= change.base and len(rises) >= min(pairs.groups, _FEW)
        if has_doubled or 0.5 ** len(rises) <= tail:
            return f"{what} on every case. {_ADD_CASES}"
    return None


def _fall(pairs: Pairs, margins: Margins, tail: float) -> str | None:
    for measure, what in (("accuracy", "got fewer right"), ("completion", "finished fewer of the unchecked cases")):
        change = pairs.rate(measure)
        if change and change.mean < -margins.accuracy_margin and change.side_of(0, tail) < 0:
            return f"{what}, by {points(-change.mean)} points. {_ADD_CASES}"
    return None


def _gaps(base: Results, new: Results, renamed: Mapping[str, str]) -> Iterator[str]:
    for name, results in (("base", base), ("new", new)):
        for column, what in (("errors", "ended in an error"), ("not_run", "were not run"), ("stale", "are stale")):
            if number := results.total(column):
                yield f"In the {name} run, {count(number, 'trial')} {what}."

    if bool(base.total("unjudged")) != bool(new.total("unjudged")):  # so their accuracies mean different things
        yield "Only one of the runs had its `judge` criteria checked."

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
        if abs(trips[case]) > 1e-9:
            parts.append(f"round trips {base['round_trips'][case]:.3g} → {new['round_trips'][case]:.3g}")
        worse = bool(accuracy[case] < -1e-9 or trips[case] > 1e-9 or stopped_finishing[case])
        changes.append({"case": case, "worse": worse, "text": ", ".join(parts) or "no longer completes"})
    return sorted(changes, key=lambda change: not change["worse"])
