"""Which parts of the profile moved from one audit to another."""

from evalkit.analysis.audit_results import AuditResults
from evalkit.reporting.profile_bars import by_label
from evalkit.reporting.tables import Table
from evalkit.stats.unpaired import with_their_sub_agents

_LEAST_MOVE, _MOST_ROWS = 0.02, 5  # of the larger total; for each measure
_MEASURES = {
    "cost_usd": ("Dollars", "cost_usd"),
    "seconds": ("Seconds", "model_s"),
    "input_tokens": ("Input tokens", "input_tokens"),
}


def moves_table(base: AuditResults, new: AuditResults) -> Table:
    """Tokens stand in for dollars where a side has no price."""
    is_priced = all(each.profile["cost_usd"].sum() for each in (base, new))
    rows = []
    for measure in ("cost_usd" if is_priced else "input_tokens", "seconds"):
        before, after = (_for_each_message(each, measure) for each in (base, new))
        if before and after:
            least = _LEAST_MOVE * max(sum(before.values()), sum(after.values()))
            pairs = {label: (before.get(label, 0), after.get(label, 0)) for label in before | after}
            moved = sorted(pairs.items(), key=lambda each: -abs(each[1][1] - each[1][0]))[:_MOST_ROWS]
            rows += [
                [label, _MEASURES[measure][0], f"{old:.4g}", f"{now:.4g}", f"{now - old:+.3g}"]
                for label, (old, now) in moved
                if abs(now - old) >= least
            ]
    return Table(["What moved", "For each user message", "Before", "After", "Change"], rows)


def _for_each_message(results: AuditResults, measure: str) -> dict[str, float]:
    conversations = with_their_sub_agents(results.trials)
    messages = conversations.loc[conversations[_MEASURES[measure][1]].notna(), "user_messages"].sum()
    return (
        {label: amount / messages for label, amount in by_label(results.profile, measure).items()} if messages else {}
    )
