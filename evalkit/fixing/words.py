"""What a search says: its plan, and its outcome. The terminal and the page say the same."""

import math
from dataclasses import dataclass, field

from evalkit.files import from_here
from evalkit.fixing import screening
from evalkit.fixing.candidates import risk_of_hiding
from evalkit.fixing.search import Outcome, Search
from evalkit.fixing.workplace import CONFIRM, FEWEST_CONVERSATIONS, SCREEN
from evalkit.reporting.advice_words import evidence_for
from evalkit.reporting.comparison_words import dollars_per_thousand, gains
from evalkit.reporting.tables import Table
from evalkit.running.settling import FEWEST_GROUPS_TO_ADOPT, GROUPS_IF_NOISY
from evalkit.shipping.package import how_to_use
from evalkit.stats.comparison import Comparison
from evalkit.text import count, dollars, listing

_SHIP_IT = "Ship it: "  # which is never said of a simulation


@dataclass
class Said:
    """An outcome in words."""

    lead: str
    evidence: str = ""
    unproven: list[str] = field(default_factory=list)
    next_step: str = ""
    tried: Table | None = None
    spent: str = ""
    is_simulated: bool = False


def plan_of(search: Search) -> list[str]:
    groups, estimate, place = search.place.groups, search.estimate, search.place
    if not search.candidates:
        return ["The audit found nothing that a change to the requests could fix."]
    lines = [
        *filter(None, [search.other_model]),
        f"To try with {search.model} on {count(groups[SCREEN], 'conversation')}, alone and then together:",
    ]
    width = max(map(len, search.candidates))
    lines += [f"  {name:<{width}}  {listing(each.gists)}" for name, each in search.candidates.items()]
    lines += [
        text.replace("It", name, 1)
        for name, each in search.candidates.items()
        if (text := risk_of_hiding(place.audit, each))
    ]
    so_far = f", of which {dollars(spent)} is already paid" if (spent := place.spent_usd) else ""
    lines.append(
        f"The best is then confirmed on up to {groups[CONFIRM]:,} others. That costs roughly "
        f"{dollars(estimate.screen_usd + estimate.confirm_usd)}{so_far}, and at most {dollars(search.budget)}."
    )
    if search.budget < 2.5 * estimate.confirm_usd:
        lines.append("That budget is likely to run out before a fix is confirmed.")
    if groups[CONFIRM] < FEWEST_GROUPS_TO_ADOPT:
        lines.append(
            f"So few can show a loss, but to adopt a fix takes {FEWEST_CONVERSATIONS} conversations with calls."
        )
    return [*lines, f"To change the candidates, edit {from_here(place.presets)}."]


def outcome_of(search: Search, outcome: Outcome) -> Said:
    said, row = _opening(search, outcome), outcome.confirmed
    if outcome.confirm and row and row.cases:
        said.evidence = evidence_for(outcome.confirm, row, with_changes=not outcome.shipment)  # or the lead has them
        costs = outcome.confirm.trials.groupby("strategy")["cost_usd"].mean()
        if outcome.shipment and costs.notna().all():
            before, after = (dollars_per_thousand(costs[name]) for name in (row.baseline, row.strategy))
            bills = f"1,000 tasks cost {before} as it is ({row.baseline}), and {after} with the fix."
            said.evidence = f"{bills} {said.evidence}"
    said.unproven = outcome.shipment.unproven if outcome.shipment else []
    said.tried, said.spent = _tried(outcome), f"Spent {dollars(search.place.spent_usd)} of {dollars(search.budget)}."
    if any(each.simulated for each in (outcome.screen.manifest.models if outcome.screen else ())):
        said.lead = f"Simulated: {said.lead.removeprefix(_SHIP_IT).replace('confirmed on', 'tested on')}"
        said.is_simulated = True
        if not (outcome.screen and outcome.screen.manifest.options.get("judge")):  # which may be a real model
            said.spent = "Nothing was billed."
        if outcome.shipment:
            said.next_step = "Before you ship, test it on your real model: evalkit fix TRACES -m MODEL --max-cost USD"
    return said


def _opening(search: Search, outcome: Outcome) -> Said:
    row, winner, path = outcome.confirmed, outcome.winner, from_here(search.place.path)
    last = outcome.confirm or outcome.screen
    if outcome.shipment and row and winner:
        lead = f"{_SHIP_IT}{gains(row, screening.saving_of(row))}, confirmed on {count(row.groups, 'conversation')}."
        lead += f" The fix {'; it '.join(winner.gists)}."
        step = f"{how_to_use(path)}\nThen {path / 'FIX.md'} has the CI job."
        return Said(lead, next_step=step if outcome.shipment.has_a_package else f"Follow {path / 'FIX.md'}.")
    if last and (cannot := last.set_ups.cannot_judge):
        return Said(f"There is no advice. {next(iter(cannot.values()))}")
    so_far = f"{winner.name} leads, but is not confirmed." if winner else "No candidate is known to help yet."
    if outcome.is_out_of_money:
        enough = _budget_to_finish(search, outcome)
        return Said(
            f"The budget ran out. {so_far}",
            next_step=f"Run it again with --max-cost {enough}. Nothing is paid twice.",
        )
    if outcome.is_incomplete and last:
        error = last.trials.loc[last.trials["status"] == "error", "detail"].iloc[0]
        return Said(
            f"{count(last.total('errors'), 'trial')} failed. {so_far}", error, next_step="Mend that, and run it again."
        )
    if outcome.advice == "open":
        more = (
            f"about {GROUPS_IF_NOISY}"
            if search.place.groups[CONFIRM] >= FEWEST_GROUPS_TO_ADOPT
            else f"at least {FEWEST_CONVERSATIONS}"
        )
        return Said(
            f"Keep what you have, for now. {so_far}", next_step=f"Run it with another --out, on {more} conversations."
        )
    why = f"{winner.name} led, but failed on the other conversations" if winner else "No candidate helped"
    why = why if search.candidates else "The audit found nothing that a change to the requests could fix"
    return Said(
        f"Keep what you have. {why}.", next_step=f"For changes to your own code, see {path / 'audit/report.html'}."
    )


def _budget_to_finish(search: Search, outcome: Outcome) -> int:
    """By what the trials so far have cost. Half of any budget is kept for confirming."""
    spent, groups, screen, confirm = (
        search.place.spent,
        search.place.groups,
        search.estimate.screen_usd,
        search.estimate.confirm_usd,
    )
    if outcome.screen and (done := max((row.groups for row in outcome.screened), default=0)):
        screen = spent[SCREEN] * groups[SCREEN] / done
    if (row := outcome.confirmed) and row.groups:
        confirm = spent[CONFIRM] * max((FEWEST_GROUPS_TO_ADOPT + 10) / row.groups, 2)
    return math.ceil(1.25 * max(2 * confirm, screen + confirm, search.budget))


def _tried(outcome: Outcome) -> Table | None:
    """With no figures: the best of many looks better than it is."""
    if not (outcome.screen and outcome.screened):
        return None
    margins, rows = outcome.screen.manifest.margins, outcome.screened

    def ending(row: Comparison) -> str:
        is_the_winner = outcome.winner and row.strategy == outcome.winner.name
        return "led" if is_the_winner else screening.objection_to(row, margins) or "helped"

    ranked = sorted(rows, key=lambda row: (ending(row) != "led", ending(row) != "helped", -screening.saving_of(row)))
    return Table(["Tried", "In screening, it"], [[row.strategy, ending(row)] for row in ranked], text_columns=2)
