"""What a run would send and cost, and what it could show, before anything is sent."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass

from evalkit.cases.model import Case
from evalkit.models.prices import pricer_for
from evalkit.planning.planned import PlannedTrial
from evalkit.protocols.usage import add_billing
from evalkit.running.plan import ModelPlan, Plan
from evalkit.running.settling import FEWEST_GROUPS_TO_ADOPT, GROUPS_IF_NOISY, GROUPS_IF_STEADY
from evalkit.stats.intervals import MeanDifference, RateDifference, fewest_groups, shared_tails
from evalkit.stats.sample_size import cases_to_settle
from evalkit.stats.verdicts import Evidence, verdict
from evalkit.store.frames import unit_of
from evalkit.text import count
from evalkit.trial import Turn

_CHARACTERS_PER_TOKEN = 4
_OUTPUT_TOKENS_PER_TURN = 150
_HISTORY_TOKENS_PER_TURN = 120
_TURNS_WITHOUT_STEPS = (2, 5)


@dataclass
class Forecast:
    """Pairs run from a model that wastes nothing to one that makes one call at a time."""

    model: str
    trials: int
    requests: tuple[int, int]
    cost_usd: tuple[float, float] | None


def forecast(plan: Plan, model_plan: ModelPlan) -> Forecast:
    model = model_plan.model
    pricer = None if model.simulated and not model.price else pricer_for(model)
    trials, requests, cost = 0, [0, 0], [0.0, 0.0]
    for case in filter(model_plan.takes, plan.cases):
        bounds = _turns(case, model.settings.max_turns)
        for strategy in model_plan.strategies:
            trials += model_plan.repeats
            if strategy.obstacle(model):
                continue
            opening = len(json.dumps(PlannedTrial(case, model, strategy, 1).first_request())) // _CHARACTERS_PER_TOKEN
            for side, turns in enumerate(bounds):
                sent = opening + _HISTORY_TOKENS_PER_TURN * (turns - 1) // 2
                turn = Turn(input_tokens=sent, output_tokens=_OUTPUT_TOKENS_PER_TURN)
                add_billing(turn, model.settings.extra_body)  # a tier is asked for in the words that report it
                typical = pricer(turn) if pricer else None
                requests[side] += turns * model_plan.repeats
                cost[side] += (typical or 0.0) * turns * model_plan.repeats
    return Forecast(model.label, trials, (requests[0], requests[1]), (cost[0], cost[1]) if pricer else None)


def _turns(case: Case, limit: int) -> tuple[int, int]:
    fewest = most = 0
    for part in case.parts:
        bounds = [(len(graph.levels) + 1, len(graph.steps) + 1) for graph in case.graphs_of(part)]
        fewest += min(limit, *(low for low, _ in bounds or [_TURNS_WITHOUT_STEPS]))
        most += min(limit, max(high for _, high in bounds or [_TURNS_WITHOUT_STEPS]))
    return fewest, most


def reachable_verdicts(plan: Plan) -> str:
    """Judged by the best case: no difference in accuracy, and equal differences in round trips."""

    def samples(cases: Iterable[Case]) -> int:
        return len({(case.group is None, case.group or case.id) for case in cases})

    groups = samples(plan.all_cases)
    checked = samples(case for case in plan.all_cases if case.checked or (plan.judge and case.criteria))
    if len(plan.strategies) < 2 and len(plan.model_plans) < 2:
        return "With one model and one strategy there is nothing to compare."
    set_ups = sum(len(each.strategies) for each in plan.model_plans)
    fewest = math.ceil(fewest_groups(shared_tails(set_ups - len(plan.model_plans), set_ups)[0]))
    if groups < fewest:
        return (
            f"Showing a difference in round trips takes at least {fewest} independent samples, and this has {groups}."
        )
    if not checked:
        return (
            "No case is checked, so the verdict can be fewer_trips, tradeoff, worse or inconclusive, but never "
            "same or better."
        )
    trips = MeanDifference(groups, 0.0, 0.0, 1.0)
    equal = Evidence(RateDifference(checked, 0, 0), trips, trips, trips)
    if verdict(equal, plan.options) == "same":
        return f"{groups:,} independent samples can reach every verdict, if accuracy differs on very few of them."
    needed = cases_to_settle(equal, plan.options, groups)
    return (
        f"{groups:,} independent samples can reach fewer_trips, tradeoff, worse or inconclusive, and better "
        "only by a large "
        "gain in accuracy. Showing that accuracy holds, for same or better, takes "
        f"{f'about {needed:,}' if needed else 'far more'}."
    )


def cost_of_an_answer(plan: Plan) -> str:
    """For a run until settled, if a fix saves something and loses nothing."""
    groups = len({unit_of(case.group, case.id) for case in plan.cases})
    if groups < FEWEST_GROUPS_TO_ADOPT:
        return f"With {count(groups, 'group')} it can show a loss, but to adopt a fix takes {FEWEST_GROUPS_TO_ADOPT}."
    forecasts = [] if plan.options.agent or plan.options.replay else [forecast(plan, each) for each in plan.model_plans]
    most = groups * max(each.repeats for each in plan.model_plans)

    def after(taken: int) -> str:
        costs = [each.cost_usd for each in forecasts if each.cost_usd]
        dollars = f" and about ${sum(map(sum, costs)) / 2 * min(taken, most) / most:,.2f}" if costs else ""
        return f"{count(round(plan.size * min(taken, most) / most), 'trial')}{dollars}"

    return (
        f"An answer is likely to take {after(GROUPS_IF_STEADY)} if the model is steady, "
        f"or {after(GROUPS_IF_NOISY)} if two of its runs differ on a fifth of cases."
    )
