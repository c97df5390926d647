"""The sentences that every form of a report opens with: what was compared, and what to do."""

import itertools
import re
from dataclasses import dataclass, replace

from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting.advice_words import Advised, advised
from evalkit.reporting.caveats import model_notes
from evalkit.reporting.comparison_words import amount, dollars_per_thousand, seconds
from evalkit.reporting.passing import passing_in
from evalkit.stats.comparison import Comparison
from evalkit.stats.intervals import MARGIN
from evalkit.stats.set_ups import SetUp
from evalkit.stats.verdicts import Evidence
from evalkit.store.frames import plain_records
from evalkit.text import count, listing, points

MOST_ROWS = 8
_MOST_TELLING_FIRST = ("adopt", "your_call", "more_cases", "keep", "unscored")
_MOST_CONTRASTS = 2


@dataclass(frozen=True)
class Decision:
    """A report's opening."""

    subject: str
    lead: str  # empty where there is one comparison, whose advice says it all
    grounds: str
    rows: list[Comparison]  # that the advice is on
    advice: list[Advised]
    left_out: int
    names_models: bool  # in each piece of advice

    def label_of(self, advised: Advised) -> str:
        return f"{advised.model}: " if self.names_models else ""

    @property
    def lines(self) -> list[str]:
        each_one = (f"{self.label_of(a)}{a.action} {a.reasons} {a.background}" for a in self.advice)
        return [line.strip() for line in (self.subject, f"{self.lead} {self.grounds}", *each_one) if line.strip()]


def decision(results: Results) -> Decision:
    return _Decider(results).decision()


def evidence_for(results: Results, row: Comparison) -> str:
    """For a strategy that is called the fix."""
    text = re.sub(
        rf"(?<!the )(?<![\w+-]){re.escape(row.strategy)}(?![\w+-])",
        "the fix",
        _Decider(results).advised(row, is_new=False).reasons,
    )
    return re.sub(r"(^|\. )the fix", r"\1The fix", text)


def what_was_checked(results: Results) -> str:
    """By a draft."""
    if not results.folder.has_recorded_answers():
        return "Checked: the recorded calls, and no answer."
    if results.manifest.options.get("judge"):
        return "Checked: the recorded changes, and the answers, by a judge."
    return "Checked: the recorded changes, and the answers' figures and ids."


def _telling_rows(results: Results) -> list[Comparison]:
    """The best first. Where they are many, only each model's best."""
    places = {_key(arm): place for place, arm in enumerate(plain_records(results.ranking))}
    cases, best = results.trials.groupby("model")["case"].nunique(), results.ranking.query("recommended")["model"]
    models = sorted(dict.fromkeys(model for model, _ in places), key=lambda m: (m not in set(best), -cases.get(m, 0)))
    rows = sorted(
        results.set_ups.against_the_baseline,
        key=lambda row: (models.index(row.model), _MOST_TELLING_FIRST.index(row.advice), places[row.set_up]),
    )
    if len(rows) > MOST_ROWS and len(models) > 1:
        rows = [next(own) for _, own in itertools.groupby(rows, lambda row: row.model)]
    return rows[:MOST_ROWS]


class _Decider:
    def __init__(self, results: Results) -> None:
        self._results, self._manifest = results, results.manifest
        self._rows, self._ranked = results.set_ups.against_the_baseline, plain_records(results.ranking)
        self._words = passing_in(results)
        self._arms = {_key(arm): arm for arm in results.arms}
        self._advice = {row.set_up: row.advice for row in self._rows}
        self._case_counts = results.trials.groupby("model")["case"].nunique().to_dict()
        self._has_many_models, self._baseline = len(self._manifest.models) > 1, results.set_ups.baseline

    def decision(self) -> Decision:
        rows = _telling_rows(self._results)
        first_of = {row.strategy: row for row in reversed(rows)}
        advice = [self.advised(row, is_new=row is first_of[row.strategy]) for row in rows]
        lead, grounds = self._lead()
        return Decision(
            self._subject(), lead, grounds, rows, advice, len(self._rows) - len(advice), self._has_many_models
        )

    def advised(self, row: Comparison, *, is_new: bool) -> Advised:
        strategy = next(each for each in self._manifest.strategies if each.name == row.strategy)
        base = self._arms.get((row.model, self._baseline), {})
        has_rivals = len(self._manifest.strategies) > 2
        said = advised(row, base, self._arms[row.set_up], strategy, self._words, has_rivals=has_rivals, is_new=is_new)
        if self._results.set_ups.is_of_a_draft and said.advice != "unscored":
            said = replace(said, reasons=f"{said.reasons} {what_was_checked(self._results)}")
        own = {arm["strategy"]: arm for arm in self._ranked if arm["model"] == row.model}
        best = next(iter(own.values()))
        kept = (each for each in self._rows if each.model == row.model and each.advice == "keep")
        if row is next(kept, None) and _has_a_minimum(base) and not base["excess_round_trips"]:
            fewest = f"Where it succeeds, {self._baseline} already takes the fewest round trips that plain calls need."
            said = replace(said, reasons=f"{said.reasons} {fewest}")
        if self._has_many_models and self._ranked[0]["recommended"] and not best["recommended"]:
            return replace(
                said, background=f"This model is not recommended: {best['reason']} {said.background}".strip()
            )
        return said

    def _subject(self) -> str:
        trials, manifest = self._results.trials, self._manifest
        labels, others = [each.label for each in manifest.models], [each.name for each in manifest.strategies[1:]]
        what = f"{listing(others)} against {self._baseline}" if others else f"{self._baseline} alone"
        who = (
            f"the model{'s' if labels[1:] else ''} {listing(labels)}"
            if len(labels) <= 3
            else count(len(labels), "model")
        )
        if any(each.behind_agent for each in manifest.models):
            who += ", behind your own agent"
        cases = count(trials["case"].nunique(), "case")
        sources = (
            f" from {listing(dict.fromkeys(each.name for each in manifest.datasets), most=3)}"
            if manifest.datasets
            else ""
        )
        repeats = f", {trials['repeat'].max()} times each" if len(trials) and trials["repeat"].max() > 1 else ""
        simulated = trials["origin"] == "simulated"
        label = "Tested" if not simulated.any() else "Simulated" if simulated.all() else "Tested, partly simulated"
        said = f"{label}: {what}, with {who}, on {cases}{sources}{repeats}."
        fewest = min(self._case_counts.values(), default=0)
        if fewest < trials["case"].nunique():
            said += (
                f" Not every model ran them all (as few as {fewest:,}), so each pair is compared on those it shares."
            )
        return " ".join([said, *model_notes(self._results)])

    def _lead(self) -> tuple[str, str]:
        if not self._results.total("scored"):
            return "Nothing can be recommended.", "No trial could be scored."
        if len(cannot := self._results.set_ups.cannot_judge) == len(self._manifest.models):
            return "There is no advice.", "" if self._rows else next(iter(cannot.values()))
        if self._results.total("checked") and not self._results.total("correct"):
            return "Nothing can be recommended.", f"No trial was {self._words.passed}."
        if self._has_many_models:
            return self._among_set_ups()
        if not self._rows:
            arm = self._results.arms[0]
            minimum = f" The minimum is {arm['min_round_trips']:.1f} round trips." if _has_a_minimum(arm) else ""
            return (
                f"{self._baseline} {self._record(arm)}.",
                f"{minimum} Name a second strategy or model for advice.".strip(),
            )
        return self._among_strategies() if len(self._rows) > 1 else ("", "")

    def _among_strategies(self) -> tuple[str, str]:
        def advised_to(advice: str) -> list[Json]:
            return [arm for arm in self._ranked if self._advice.get(_key(arm)) == advice]

        if adopted := advised_to("adopt"):
            best = [arm for arm in adopted if arm["rank"] == adopted[0]["rank"]]
            grounds = self._contrasts(best) if best[1:] else self._lead_over(best[0], adopted[1:])
            if ahead := [arm for arm in self._ranked if arm["recommended"] and not best[0]["recommended"]]:
                grounds += f" {self._names(ahead)} ranks higher, but is not shown to be better than {self._baseline}."
            return f"Adopt {self._names(best, 'or')}.", grounds.strip()
        if offered := advised_to("your_call"):
            return "It is your call.", f"There is a gain in {self._names(offered)}, and something at stake."
        if still_open := advised_to("more_cases"):
            lead = "Score more trials." if all(row.cause for row in self._rows) else "Run more cases."
            return lead, f"These do not settle whether {self._names(still_open, 'or')} is better."
        if advised_to("keep"):
            but = " without a loss" if any(row["credited_round_trips"].shown < 0 for row in self._rows) else ""
            return f"Keep {self._baseline}.", f"No other strategy is shown to save round trips or money{but}."
        return "Nothing could be compared.", ""

    def _among_set_ups(self) -> tuple[str, str]:
        best = [arm for arm in self._ranked if arm["recommended"]]
        if not best:
            first = self._ranked[0]
            return "Nothing can be recommended.", f"Of {self._names([first])}: {first['reason']}"
        models = list(dict.fromkeys(arm["model"] for arm in best))
        ranked = {arm["model"] for arm in self._ranked if arm["rank"]}
        absent = _each_models_first([arm for arm in self._ranked if arm["model"] not in ranked])
        why = " ".join(f"{self._names([arm])} has no rank: {arm['reason']}" for arm in absent[:_MOST_CONTRASTS])
        if len(ranked) == 1:
            grounds = f"{why} {self._names(best[:1])} {self._record(self._arms[_key(best[0])])}."
            return f"{models[0]} could not be compared with {listing(arm['model'] for arm in absent)}.", grounds
        lead, grounds = self._among_the_tied(best, models) if models[1:] else self._the_pick(best)
        return lead, f"{grounds} {why}".strip()

    def _among_the_tied(self, best: list[Json], models: list[str]) -> tuple[str, str]:
        best = _each_models_first(best)
        is_open = any(self._advice.get(_key(arm)) == "more_cases" for arm in best)
        tied = listing(models) if is_open else self._names(best)
        if len(models) == len(self._manifest.models):
            lead = "No model is clearly ahead."
        elif len({arm["accuracy"] for arm in best}) == 1:
            lead = f"Tied for first: {tied}."
        else:
            lead = f"It is not settled between {tied}."
        return lead, f"{self._contrasts(best)} More cases may separate them." if is_open else self._contrasts(best)

    def _the_pick(self, best: list[Json]) -> tuple[str, str]:
        """The first rank's set-ups, which are all of one model."""
        first, others = best[0], self._other_models(best[0]["model"])
        record, ahead = self._record(self._arms[_key(first)]), self._lead_over(first, others)
        if best[1:]:
            name, grounds = first["model"], f"With {first['strategy']} it {record}."
        elif self._advice.get(_key(first)) in ("your_call", "more_cases"):
            name, grounds = (
                first["model"],
                f"It ranks first with {first['strategy']}, which is not settled. It {record}.",
            )
        else:
            name, grounds = self._names(best), f"It {record}."
        return f"Use {name}.", f"{grounds} {ahead}".strip()

    def _other_models(self, model: str) -> list[Json]:
        return [arm for arm in self._ranked if arm["model"] != model]

    def _names(self, arms: list[Json], word: str = "and") -> str:
        def name(arm: Json) -> str:
            if not self._has_many_models:
                return str(arm["strategy"])
            return f"{arm['model']} with {arm['strategy']}" if self._rows else str(arm["model"])

        return listing(map(name, arms), word, most=4)

    def _lead_over(self, first: Json, others: list[Json]) -> str:
        if not (others and others[0]["rank"]):
            return ""
        name, record = self._names(others[:1]), self._record(self._arms[_key(others[0])])
        if not (advantage := self._results.ranker.advantage(_key(first), _key(others[0]))):
            return f"Next is {name}, which {record}."
        text = f"It {advantage} than the next best, {name}, which {record}."
        return f"{text} {self._at_stake(first, others[0])}".strip()

    def _evidence(self, arm: Json, other: Json) -> Evidence:
        return self._results.set_ups.evidence(_key(other), _key(arm))

    def _at_stake(self, arm: Json, other: Json) -> str:
        """Not being shown to be less accurate is no proof of being as accurate."""
        evidence = self._evidence(arm, other)
        loss = -evidence.accuracy.interval(MARGIN)[0] if evidence.accuracy and evidence.in_accuracy <= 0 else 0
        if loss <= self._manifest.margins.accuracy_margin:
            return ""
        return f"{self._names([arm])} could still be up to {points(loss)} percentage points less accurate (95% sure)."

    def _contrast(self, one: Json, other: Json) -> str:
        """What the first has over one that it does not beat."""
        advantage, evidence = self._results.ranker.advantage(_key(one), _key(other)), self._evidence(one, other)
        if not advantage:
            return ""
        changes = (
            ("latency_s", evidence.latency_checked, evidence.in_latency),
            ("steady_cost_usd", evidence.cost_checked, evidence.in_cost),
        )
        savings = [amount(name, -change.mean) for name, change, direction in changes if change and direction < 0]
        text = f"Against {self._names([other])}, {self._names([one])} {advantage}"
        if savings:
            text += f", saving {listing(savings)}"
        if evidence.setting.lost_to_errors > self._manifest.margins.accuracy_margin:
            return f"{text}, but {one['planned'] - one['scored']:,} of its trials were not scored."
        return f"{text}, but solved fewer." if evidence.accuracy and evidence.accuracy.mean < 0 else f"{text}."

    def _contrasts(self, tied: list[Json]) -> str:
        said = list(filter(None, itertools.starmap(self._contrast, itertools.permutations(tied, 2))))
        if any(self._evidence(*pair).in_accuracy for pair in itertools.combinations(tied, 2)):
            return " ".join(sorted(said, key=lambda text: "more accurate" not in text)[: 1 + _MOST_CONTRASTS])
        opening = f"{'None' if tied[2:] else 'Neither'} is shown to be more accurate"
        is_priced = all(self._arms[_key(arm)]["cost_usd"] is not None for arm in tied)
        nor = ", faster or cheaper" if is_priced else " or faster"
        found = itertools.starmap(self._evidence, itertools.combinations(tied, 2))
        differ = said or any(each.direction(each.latency) or each.direction(each.cost) for each in found)
        said = [f"{opening}.", *said[:_MOST_CONTRASTS]] if differ else [f"{opening}{nor}."]
        if tied[0]["accuracy"] != tied[-1]["accuracy"]:
            spread = (
                f"{self._names(tied[:1])} {self._score(tied[0])}, and {self._names(tied[-1:])} {self._score(tied[-1])}."
            )
            ranked = sum(bool(arm["rank"]) for arm in self._ranked)
            gap = f"Among {ranked} set-ups, a gap like that" if ranked > 2 else "That gap"
            said += [spread, f"{gap} could be chance.", self._at_stake(tied[-1], tied[0])]
        return " ".join(said).strip()

    def _score(self, arm: Json) -> str:
        text = self._words.scored(arm["correct"], arm["checked"]) if arm["checked"] else "was not checked"
        if (unscored := arm["planned"] - arm["scored"]) > 0:
            text += f" ({unscored:,} more not scored)"
        return text

    def _record(self, arm: Json) -> str:
        text = self._score(arm)
        if arm["round_trips"] is not None:
            text += f", in {arm['round_trips']:.1f} round trips and {seconds(arm['latency_s'])} on average"
        if arm["cost_per_correct_usd"] is not None:
            text += f", for {dollars_per_thousand(arm['cost_per_correct_usd'])} per 1,000 {self._words.passed} tasks"
        return text


def _each_models_first(ranked: list[Json]) -> list[Json]:
    firsts = {arm["model"]: arm for arm in reversed(ranked)}
    return [arm for arm in ranked if firsts[arm["model"]] is arm]


def _key(arm: Json) -> SetUp:
    return arm["model"], arm["strategy"]


def _has_a_minimum(arm: Json) -> bool:
    return bool(arm["min_round_trips_trials"] == arm["efficiency_trials"] > 0)
