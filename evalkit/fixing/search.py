"""Screens the candidates on some conversations, confirms the winner on the others, and ships it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from evalkit.analysis.results import Results
from evalkit.api import planned
from evalkit.config import read_config, resolve_options
from evalkit.errors import EvalkitError
from evalkit.files import from_here
from evalkit.fixing import screening
from evalkit.fixing.candidates import risk_of_hiding
from evalkit.fixing.workplace import CONFIRM, SCREEN, Workplace
from evalkit.json_values import Json
from evalkit.planning.asked import digest
from evalkit.reporting.writing import report_run
from evalkit.requesting.budget import was_cut_off
from evalkit.running.execution import Execution
from evalkit.running.forecast import forecast
from evalkit.running.options import RunOptions
from evalkit.running.plan import Plan, strategy_named
from evalkit.running.settling import FEWEST_GROUPS_TO_ADOPT, Standing
from evalkit.shipping.shipment import AgentCheck, Shipment, ship
from evalkit.stats.comparison import Comparison
from evalkit.strategies.base import Strategy
from evalkit.text import count, listing
from evalkit.trial import Trial

BASELINE = "native"
_FOR_SCREENING, _HELD_BACK = 0.5, 0.1  # of the budget. The second is for overlong replies, and those lost to a kill
_COMBINATIONS = 3  # as a rule


@dataclass(frozen=True)
class Estimate:
    """Rough, and for a steady model."""

    screen_usd: float
    confirm_usd: float
    trial_usd: float


@dataclass
class Outcome:
    """Where a search ended. `open` is for one that a larger budget, more conversations or another try could settle."""

    advice: Literal["adopt", "keep", "open"]
    screen: Results | None = None
    screened: list[Comparison] = field(default_factory=list)
    winner: Strategy | None = None
    confirm: Results | None = None
    shipment: Shipment | None = None
    is_out_of_money: bool = False

    @property
    def confirmed(self) -> Comparison | None:
        return next(iter(self.confirm.set_ups.against_the_baseline), None) if self.confirm else None

    @property
    def is_incomplete(self) -> bool:
        last = self.confirm or self.screen
        return self.is_out_of_money or bool(self.advice != "adopt" and last and last.total("errors"))


@dataclass
class Watchers:
    """Are told how a search goes."""

    on_stage: Callable[[str, list[str]], None] = lambda stage, names: None
    on_trial: Callable[[Trial], None] = lambda trial: None


@dataclass
class Search:
    """`given` holds options of `evalkit run`. Every trial is recorded, so none is paid for twice."""

    place: Workplace
    given: Json
    config: Path | None = None
    agent: str | None = None
    watchers: Watchers = field(default_factory=Watchers)

    def __post_init__(self) -> None:
        options = resolve_options(self.given, self.config)
        presets = read_config(self.place.presets).get("strategy_presets", {})
        others: Json = {"tools": [], "mcp": [], "agent": [], "cases": [], "limit": None}  # of the user's evalkit.toml
        self._options = options.model_copy(update=others | {"strategy_presets": presets})
        if len(options.models) != 1 or not options.max_cost:
            raise EvalkitError(
                "Name the one model that your agent uses with -m, and the most to spend with --max-cost."
            )
        self.budget, self.model = options.max_cost, ""
        self.candidates = {name: strategy_named(name, self._options) for name in presets}
        self.estimate, self._screened = self._estimate(), dict[str, Comparison]()

    @property
    def other_model(self) -> str:
        """A warning, where the traces name their models and this is none of them."""
        traced = sorted(set(self.place.audit.trials["model"].dropna()) - {"unknown"})
        if not traced or _undated(self.model) in map(_undated, traced):
            return ""
        return f"Your traces are of {listing(traced, most=2)}, but this tests {self.model}. A fix may not carry over."

    def _for(self, stage: str, names: Sequence[str], most_usd: float) -> RunOptions:
        path = self.place.path
        own: Json = {
            "datasets": [self.place.cases],
            "tags": [stage],
            "strategies": [BASELINE, *names],
            "out": path / stage,
        }
        own |= {"record": path / "cassettes" / stage, "record_missing": True, "overwrite": True, "until_settled": True}
        return self._options.model_copy(
            update=own | {"max_cost": most_usd} | ({"repeats": 1} if stage == SCREEN else {})
        )

    def _estimate(self) -> Estimate:
        """This also checks the model, its key and its price. The audit knows the cache, which a forecast does not."""
        if not self.candidates:
            return Estimate(0, 0, 0)
        with planned(self._for(SCREEN, list(self.candidates), self.budget)) as plan:
            Execution(plan)
            self.model = plan.model_plans[0].model.name
            set_up = self._cost_of_one_set_up(plan)
            groups, cases = self.place.groups, len(plan.cases)
        confirming = min(groups[CONFIRM], FEWEST_GROUPS_TO_ADOPT + 10) / groups[SCREEN]
        return Estimate(set_up * (1 + len(self.candidates) + _COMBINATIONS), 2 * set_up * confirming, set_up / cases)

    def _cost_of_one_set_up(self, plan: Plan) -> float:
        own, audited = replace(plan.model_plans[0], strategies=plan.strategies[:1]), self.place.audit.trials
        costs = audited.loc[
            (audited["model"] == own.model.name) & audited["case"].isin({case.group for case in plan.cases}), "cost_usd"
        ]
        if costs.count() == self.place.groups[SCREEN]:
            return float(costs.sum())
        return (forecast(plan, own).cost_usd or (0.0, 0.0))[1]

    def run(self) -> Outcome:
        self.place.withdraw_the_runs()
        if not (outcome := self._outcome()).shipment:
            self.place.withdraw_the_fix()
        return outcome

    def _outcome(self) -> Outcome:
        if not self.candidates:
            return Outcome("keep")
        terms = digest([self.budget, self.model, [each.model_dump() for each in self.candidates.values()]])
        together, chosen = self.place.screened_on(terms)
        screen, is_cut_short = self._screen(together)
        helping = screening.helpers(list(self._screened.values()), screen.manifest.margins) if screen else []
        if chosen and chosen not in (row.strategy for row in helping):  # a setting changed, or a trial had failed
            self._screened.clear()
            chosen, (screen, is_cut_short) = None, self._screen(None)
        if screen is None:
            return Outcome("open", is_out_of_money=True)
        strategies, rows = {each.name: each for each in screen.manifest.strategies}, list(self._screened.values())
        if (best := screening.winner(rows, strategies, screen.manifest.margins)) is None:
            is_unknown = is_cut_short or all(row.cause or not row.cases for row in rows)
            return Outcome("open" if is_unknown else "keep", screen, rows, is_out_of_money=is_cut_short)
        winner = strategies[chosen or best.strategy]
        self.place.note_the_screening(terms, list(strategies)[1 + len(self.candidates) :], winner.name)
        outcome, others = Outcome("open", screen, rows, winner), self.place.others_confirmed_before(winner)
        outcome.confirm = self._stage(CONFIRM, [winner.name], self._left_usd)
        outcome.is_out_of_money = not outcome.confirm or bool(outcome.confirm.manifest.stopped_by)
        if outcome.confirm and (row := outcome.confirmed) and not outcome.is_out_of_money:
            if row.advice == "adopt":
                outcome.advice, outcome.shipment = "adopt", self._ship(outcome.confirm, winner, others)
            elif row.advice == "keep" or row.verdict == "tradeoff":
                outcome.advice = "keep"
        return outcome

    def _screen(self, as_before: list[str] | None) -> tuple[Results | None, bool]:
        """And whether the budget ended it. With the combinations of one that has a winner, it is only replayed."""

        def left(share: float) -> float:
            own = min(share * self.budget - self.place.spent[SCREEN], self._left_usd)
            return own if as_before is None else 0.0

        names = list(self.candidates)
        alone = self._stage(
            SCREEN, names, left(_FOR_SCREENING * (1 + len(names)) / (1 + len(names) + _COMBINATIONS)) + self._reserve
        )
        if alone is None:
            return None, True
        if (together := as_before) is None:
            helping = screening.helpers(list(self._screened.values()), alone.manifest.margins)
            together = screening.combinations([self.candidates[row.strategy] for row in helping])
        if together:
            alone = self._stage(SCREEN, [*names, *together], left(_FOR_SCREENING) + self._reserve) or alone
        return alone, bool(alone.manifest.stopped_by)

    @property
    def _left_usd(self) -> float:
        return self.budget - self.place.spent_usd

    @property
    def _reserve(self) -> float:
        return max(_HELD_BACK * self.budget, 2 * self.estimate.trial_usd)

    def _stage(self, stage: str, names: Sequence[str], left_usd: float) -> Results | None:
        """With no money left, it still replays what has been paid for."""
        most_usd = min(left_usd, self._left_usd) - self._reserve
        if most_usd < self.estimate.trial_usd and not self.place.spent[stage]:
            return None
        self.watchers.on_stage(stage, list(names))
        with planned(self._for(stage, names, most_usd if most_usd >= self.estimate.trial_usd else 0.0)) as plan:
            strategies = {each.name: each for each in plan.strategies}

            def on_trial(trial: Trial) -> None:
                self.place.note_the_cost(stage, strategies[trial.strategy], trial)
                if not was_cut_off(trial):
                    self.watchers.on_trial(trial)

            def on_look(standings: list[Standing]) -> None:
                """A budget may end a wave halfway, so the candidates are judged on whole ones."""
                for row in (each.row for each in standings if stage == SCREEN):
                    if row.groups >= self._screened.get(row.strategy, row).groups:
                        self._screened[row.strategy] = row

            return Execution(plan).run(report_run, on_trial=on_trial, on_look=on_look)

    def _ship(self, confirm: Results, winner: Strategy, tried_before: int) -> Shipment:
        check = AgentCheck(self.agent, [str(from_here(self.place.whole_conversations()))]) if self.agent else None
        doubts = [risk_of_hiding(self.place.audit, winner)] if winner.hide_tools else []
        doubts += filter(None, [self.other_model])
        if tried_before:
            doubts.append(
                f"These conversations also tested {count(tried_before, 'other winner')}, so it is under 95% sure."
            )
        return ship(confirm, winner.name, self.place.path, check, doubts, overwrite=True)


def _undated(model: str) -> str:
    return re.sub(r"^.*/|^simulated-|[-@](\d{4}-?\d\d-?\d\d|latest)$", "", model)
