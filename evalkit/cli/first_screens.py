"""What a command prints unless it is asked for more: the total, sorted bars or one table, and one next step."""

from dataclasses import replace

from evalkit.analysis.audit_results import AuditResults
from evalkit.analysis.results import Results
from evalkit.cli.terminal import say, show_chart, show_columns
from evalkit.reporting import audit_words
from evalkit.reporting.audit_caveats import audit_caveats
from evalkit.reporting.caveats import limits_among, warnings_among
from evalkit.reporting.decision import decision
from evalkit.reporting.glance import Glance, glance
from evalkit.reporting.profile_bars import Bar, Chart, charts_of
from evalkit.text import count, listing, shorten

_MOST_WARNINGS, _LONGEST_WARNING = 3, 300


def _warn(warnings: list[str]) -> None:
    for text in warnings[:_MOST_WARNINGS]:
        say((shorten(" ".join(text.split()), _LONGEST_WARNING), "yellow"))
    if more := len(warnings[_MOST_WARNINGS:]):
        say((f"And {count(more, 'more warning')}: add --verbose.", "yellow"))


def show_a_run_briefly(results: Results) -> Glance:
    said = glance(results, decision(results))
    _warn(said.warnings)
    say((said.label + said.title, "bold"))
    show_columns(said.table)
    meanings = (f"{name} {gist}." for name, gist in said.meanings.items())
    if notes := " ".join([*meanings, *said.notes]):
        say((notes, "dim"))
    say((f"\n{said.lead}", "bold"))
    for line in said.figures:
        say(line)
    return said


def show_an_audit_briefly(results: AuditResults, most_bars: int = 5) -> None:
    caveats = audit_caveats(results)
    warnings, limits = warnings_among(caveats), limits_among(caveats)
    most_bars -= sum(len(each.split()) for each in (*warnings[:_MOST_WARNINGS], *limits)) > 30  # to make room
    _warn(warnings)
    say((audit_words.headline(results), "bold"))
    charts = charts_of(results, most_bars)
    for chart in charts[:1]:
        show_chart(chart)
    for chart in charts[1:]:
        say(
            "  The time: ",
            listing(f"{bar.amount} {'' if 'running' in bar.label else 'on '}{bar.label}" for bar in chart.bars[:2]),
            ".",
        )
    if advice := audit_words.advice(results, most_bars - 1):
        longest = max(each.size for each in advice) or 1
        bars = [Bar(each.brief, each.amount, each.size / longest) for each in advice]
        marked = (
            bar if each.confidence == "likely" else replace(bar, label=f"Possibly: {bar.label}")
            for bar, each in zip(bars, advice, strict=True)
        )
        smaller = len(results.opportunities) - len(advice)
        show_chart(
            Chart("What to change" + f" ({smaller:,} more in the report)" * bool(smaller), list(marked)), "green"
        )
    if results.broken_loops:
        say((f"\nBroken tool loops: {listing(each['kind'] for each in results.broken_loops)}.", "yellow"))
    if limits:
        say((f"\n{' '.join(limits)}", "dim"))
