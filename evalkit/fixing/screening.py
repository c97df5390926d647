"""Which candidates help, which to combine, and which one goes on to be confirmed."""

from collections.abc import Mapping, Sequence

from evalkit.stats.comparison import Comparison
from evalkit.stats.verdicts import COST_MARGIN
from evalkit.store.manifest import Margins
from evalkit.strategies.base import Strategy

_A_GAIN, _WORTH_ANOTHER_PART = 0.01, 0.02  # of the bill
_LIKELY_NO_CHANCE = 0.1


def saving_of(row: Comparison) -> float:
    return -(row.evidence.change_in_the_bill or 0.0)


def objection_to(row: Comparison, margins: Margins) -> str | None:
    """A hint of harm is enough, since only one candidate can be confirmed."""
    accuracy = row.evidence.accuracy
    if row.advice == "unscored" or row.cause:
        return "could not be judged"
    loss = -accuracy.mean if accuracy else 0.0
    too_much = margins.accuracy_margin / (2 if row["accuracy"].base == 1 else 1)  # a steady model has no noise to blame
    if accuracy and loss > 0 and (loss >= too_much or accuracy.chance_between_coins <= _LIKELY_NO_CHANCE):
        return "got more wrong"
    if row["completion"].shown < 0:
        return "finished fewer"
    if row.evidence.leaves_the_record:
        return "left the recordings"
    if row.evidence.setting.offer_went_unused and saving_of(row) < COST_MARGIN:
        return "was never used"
    saves_trips = row["credited_round_trips"].shown < 0 and saving_of(row) >= 0
    return None if saving_of(row) >= _A_GAIN or saves_trips else "saved nothing"


def helpers(rows: Sequence[Comparison], margins: Margins) -> list[Comparison]:
    """The greatest saving first."""
    return sorted((row for row in rows if not objection_to(row, margins)), key=saving_of, reverse=True)


def combinations(helping: Sequence[Strategy]) -> list[str]:
    """Each that adds a tool, with all that add none. A strategy can add only one kind."""
    others = [each.name for each in helping if not each.techniques]
    with_a_tool = [[each.name, *others] for each in helping if each.techniques][:2]
    return ["+".join(parts) for parts in (*with_a_tool, others) if len(parts) > 1]


def winner(rows: Sequence[Comparison], strategies: Mapping[str, Strategy], margins: Margins) -> Comparison | None:
    """The simplest of those that save about the most."""
    helping = helpers(rows, margins)
    best = (row for row in helping if saving_of(row) >= saving_of(helping[0]) - _WORTH_ANOTHER_PART)
    return min(best, key=lambda row: len(strategies[row.strategy].gists), default=None)
