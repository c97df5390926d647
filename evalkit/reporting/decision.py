"""What a run's report tells its reader to do, and on what grounds."""

import itertools
from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting.advice_words import Advised, action_for, advised
from evalkit.reporting.caveats import model_notes
from evalkit.reporting.comparison_words import dollars_per_thousand, seconds, what_would_settle
from evalkit.reporting.passing import passing_in
from evalkit.stats.comparison import Comparison
from evalkit.stats.intervals import MARGIN
from evalkit.stats.set_ups import SetUp
from evalkit.text import count, listing, points

MOST_ROWS, _MOST_NAMED = 8, 4
_NOTICEABLY_LESS = 0.95
MOST_TELLING_FIRST = ("adopt", "your_call", "more_cases", "keep", "unscored")


@dataclass(frozen=True)
class Decision:
    """A report's opening."""

    subject: str
    lead: str
    leading: list[Comparison]  # that the lead is about
    figures: list[str]  # the cases that would settle it, and what the first set-up takes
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
        return [line.strip() for line in (self.subject, f"{self.lead} {self.grounds}", *each_one)]


def decision(results: Results) -> Decision:
    return _Decider(results).decision()


class _Decider:
    def __init__(self, results: Results) -> None:
        self._results, self._manifest, self._words = results, results.manifest, passing_in(results)
        self._ranked = results.ranked
        self._firsts = [arm for arm in self._ranked if arm["recommended"]]
        self._cases = results.trials.groupby("model")["case"].nunique()
        self._has_many_models = len(self._manifest.models) > 1
        self._places = {_key(arm): place for place, arm in enumerate(self._ranked)}
        leading = {arm["model"] for arm in self._firsts}
        models = list(dict.fromkeys(arm["model"] for arm in self._ranked))
        models.sort(key=lambda model: (model not in leading, -self._cases.get(model, 0)))
        self._is_crowded = self._has_many_models and len(results.set_ups.against_the_baseline) > MOST_ROWS
        self._picks_a_model = self._is_crowded or len(leading) == 1
        self._rows = sorted(
            results.set_ups.against_the_baseline,
            key=lambda row: (models.index(row.model), MOST_TELLING_FIRST.index(row.advice), self._places[row.set_up]),
        )

    def decision(self) -> Decision:
        rows = self._rows
        if self._is_crowded:
            rows = [next(own) for _, own in itertools.groupby(rows, lambda row: row.model)]
        rows = rows[:MOST_ROWS]
        first_of = {row.strategy: row for row in reversed(rows)}
        advice = [advised(self._results, row, is_new=row is first_of[row.strategy]) for row in rows]
        if obstacle := self._obstacle():
            said = obstacle, list[Comparison](), list[str](), ""
        else:
            leading = self._leading_rows()
            lead = f"{self._on_models()} {self._on_strategies(leading)}".strip()
            said = lead, leading, [*filter(None, map(what_would_settle, leading[:1])), *self._best()], self._grounds()
        return Decision(self._subject(), *said, rows, advice, len(self._rows) - len(rows), self._has_many_models)

    def _subject(self) -> str:
        trials, manifest = self._results.trials, self._manifest
        labels, (baseline, *others) = [each.label for each in manifest.models], [e.name for e in manifest.strategies]
        what = f"{listing(others)} against {baseline}" if others else f"{baseline} alone"
        who = count(len(labels), "model") if labels[3:] else f"the model{'s' if labels[1:] else ''} {listing(labels)}"
        who += ", behind your own agent" * any(each.behind_agent for each in manifest.models)
        names = listing(dict.fromkeys(each.name for each in manifest.datasets), most=3) if manifest.datasets else ""
        cases = count(trials["case"].nunique(), "case") + (names and f" from {names}")
        repeats = f", {trials['repeat'].max()} times each" if trials["repeat"].gt(1).any() else ""
        said = [f"{label_of(self._results) or 'Tested: '}{what}, with {who}, on {cases}{repeats}."]
        if (fewest := min(self._cases, default=0)) < trials["case"].nunique():
            said.append(f"Not every model ran them all (as few as {fewest:,}), so pairs are compared on shared cases.")
        return " ".join([*said, *model_notes(self._results)])

    def _obstacle(self) -> str:
        """Why there is no advice at all."""
        if not self._results.total("scored"):
            return "Nothing can be recommended. No trial could be scored."
        if len(cannot := self._results.set_ups.cannot_judge) == len(self._manifest.models):
            return f"There is no advice. {next(iter(cannot.values()))}"
        if self._results.total("checked") and not self._results.total("correct"):
            return f"Nothing can be recommended. No trial was {self._words.passed}."
        return ""

    def _on_models(self) -> str:
        if not self._has_many_models:
            return "" if self._rows else "Name a second strategy or model for advice."
        models, first = list(dict.fromkeys(arm["model"] for arm in self._firsts)), self._ranked[0]
        if not models:
            return f"No model can be recommended. Of {self._name(first)}: {first['reason']}"
        if not (rival := self._rivals()[0])["rank"]:
            return f"{models[0]} could not be compared with {rival['model']}: {rival['reason']}"
        if not models[1:]:
            return f"Use {models[0]}."
        if len(models) == len(self._manifest.models):
            return "No model is clearly ahead."
        return "No model is clearly first." if models[2:] else f"{listing(models)} tie for first."

    def _leading_rows(self) -> list[Comparison]:
        """The most telling one, with those like it. Where a model is picked, they are of that one."""
        rows = [row for row in self._rows if not self._picks_a_model or row.model == self._ranked[0]["model"]]
        rows.sort(key=lambda row: MOST_TELLING_FIRST.index(row.advice))

        def kind(row: Comparison) -> tuple[object, ...]:
            return row.model, action_for(row, ""), what_would_settle(row), row.advice == "adopt" and self._rank(row)

        return rows[:1] if self._is_crowded else [row for row in rows if kind(row) == kind(rows[0])]

    def _on_strategies(self, rows: list[Comparison]) -> str:
        if not rows:
            return ""
        names = listing((row.strategy for row in rows), "or", most=_MOST_NAMED)
        names += f" for {rows[0].model}" * (self._has_many_models and len({e["model"] for e in self._firsts}) != 1)
        action, added = action_for(rows[0], names), [e for e in self._ranked if e["strategy"] != rows[0].baseline]
        if rows[0].advice == "keep" and all(arm["batch_use"] == 0 for arm in added):
            return f"{action} No trial used {listing(sorted({arm['strategy'] for arm in added}), 'or')}."
        return action

    def _rank(self, row: Comparison) -> int | None:
        rank: int | None = self._ranked[self._places[row.set_up]]["rank"]
        return rank

    def _best(self) -> list[str]:
        """Ties go by accuracy, and then by latency."""
        if not (self._firsts and (first := self._firsts[0])["latency_s"] and self._cases.nunique() == 1):
            return []
        tie = f" so far, and not clearly ahead of {count(len(self._firsts) - 1, 'other')}" * bool(self._firsts[1:])
        said = [f"Best{tie}: {self._name(first)}, {self._takes(first)}."]
        rivals = self._ranked if self._results.set_ups.ranks_without_caching else self._firsts
        as_good = [e for e in rivals if e["rank"] and e["accuracy"] >= first["accuracy"] and e["cost_per_correct_usd"]]
        cheapest = min(as_good, key=lambda arm: arm["cost_per_correct_usd"], default=None)
        if cheapest and cheapest["cost_per_correct_usd"] < _NOTICEABLY_LESS * (first["cost_per_correct_usd"] or 0):
            which = "Cheapest of the tied" if cheapest["recommended"] else "Cheapest, if caching counts"
            said.append(f"{which}: {self._name(cheapest)}, {self._takes(cheapest)}.")
        return said

    def _grounds(self) -> str:
        """The record of each leading model and of the next, and what the least accurate of the leaders may cost."""
        if not (self._firsts and self._has_many_models):
            base = self._results.arms[0]
            has_no_waste = base["min_round_trips_trials"] == base["efficiency_trials"] > 0 == base["excess_round_trips"]
            fewest = (
                f" Where it succeeds, {base['strategy']} already takes the fewest round trips that plain calls need."
            )
            return self._record(base) + (fewest if has_no_waste else "")
        first, rivals = self._firsts[0], [arm for arm in self._rivals() if arm["rank"]]
        tied = [arm for arm in rivals if arm["recommended"]]
        said = [self._record(arm) for arm in (first, *(tied or rivals[:1]))[:_MOST_NAMED]]
        if tied and tied[-1]["accuracy"] < first["accuracy"]:
            said.append(self._at_stake(tied[-1], first))
        elif rivals and not tied:
            advantage = self._results.ranker.advantage(_key(first), _key(rivals[0]))
            aside = ", caching aside" * ("cheaper" in advantage and bool(self._results.set_ups.not_asked_to_cache))
            said += [advantage and f"The first {advantage}{aside}.", self._at_stake(first, rivals[0])]
        return " ".join(filter(None, said))

    def _rivals(self) -> list[Json]:
        """The best set-up of each model but the first's."""
        bests = {arm["model"]: arm for arm in reversed(self._ranked) if arm["model"] != self._firsts[0]["model"]}
        return sorted(bests.values(), key=lambda arm: self._places[_key(arm)])

    def _at_stake(self, arm: Json, other: Json) -> str:
        """Not being shown to be less accurate is no proof of being as accurate."""
        evidence = self._results.set_ups.evidence(_key(other), _key(arm))
        loss = -evidence.accuracy.interval(MARGIN)[0] if evidence.accuracy and evidence.in_accuracy <= 0 else 0
        if loss <= self._manifest.margins.accuracy_margin:
            return ""
        return f"{self._name(arm)} could still be up to {points(loss)} percentage points less accurate (95% sure)."

    def _name(self, arm: Json) -> str:
        if not self._has_many_models:
            return str(arm["strategy"])
        return f"{arm['model']} with {arm['strategy']}" if self._rows else str(arm["model"])

    def _takes(self, arm: Json) -> str:
        cost = arm["cost_per_correct_usd"]
        price = f" and {dollars_per_thousand(cost)} per 1,000 {self._words.passed} tasks" if cost else ""
        return f"{seconds(arm['latency_s'])} a task{price}"

    def _record(self, arm: Json) -> str:
        text = self._words.scored(arm["correct"], arm["checked"]) if arm["checked"] else "was not checked"
        if (unscored := arm["planned"] - arm["scored"]) > 0:
            text += f" ({unscored:,} more not scored)"
        if arm["round_trips"] is not None:
            text += f", in {arm['round_trips']:.1f} round trips, for {self._takes(arm)}"
        return f"{self._name(arm)} {text}."


def label_of(results: Results) -> str:
    """Of a run that was not live."""
    origins = set(results.trials["origin"])
    if "simulated" in origins:
        return "Partly simulated: " if len(origins) > 1 else "Simulated: "
    return "Replayed: " if "replay" in origins else ""


def _key(arm: Json) -> SetUp:
    return arm["model"], arm["strategy"]
