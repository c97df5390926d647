"""The first lines of every report: the verdicts, and what a reader must know before trusting them."""

from dataclasses import dataclass

from evalkit.analysis.frames import plain_records
from evalkit.analysis.results import Results
from evalkit.cases.model import AS_RECORDED
from evalkit.text import count, shorten
from evalkit.trace import Json

_LAG_WORTH_A_WARNING = 0.05  # of a typical request
_TIMER_RESOLUTION_MS = 2


@dataclass(frozen=True)
class Headline:
    subject: str
    verdict: str | None
    text: str
    basis: str = ""


@dataclass(frozen=True)
class Caveat:
    text: str
    is_warning: bool = False


def headlines(results: Results) -> list[Headline]:
    arms = {(arm["model"], arm["strategy"]): arm for arm in results.arms}
    offered = {
        strategy.name: " or ".join(each.noun for each in strategy.techniques)
        for strategy in results.manifest.strategies
    }
    lines = [
        Headline(row["model"], row["verdict"], row["summary"], _basis(row, arm, offered[row["strategy"]]))
        for row in plain_records(results.comparison)
        for arm in [arms[row["model"], row["strategy"]]]
    ]
    compared = {line.subject for line in lines}
    lines += [Headline(arm["model"], None, _alone(arm)) for arm in results.arms if arm["model"] not in compared]
    if len(results.manifest.models) > 1 and (choice := _model_choice(results)):
        lines.append(choice)
    return lines


def _basis(row: Json, arm: Json, nouns: str) -> str:
    if not row["cases"]:
        return ""
    parts = [
        f"Against {row['baseline']}, on {count(row['cases'], 'paired case')}; both solved {row['round_trips_cases']:,}."
    ]
    if arm["batch_use"] is not None:
        used = round(arm["batch_use"] * arm["scored"])
        parts.append(f"It used {nouns} in {used:,} of {count(arm['scored'], 'trial')}.")
        if (row["offer_input_tokens"] or 0) > 0:
            parts.append(f"Offering it cost {row['offer_input_tokens']:,.0f} input tokens a request.")
    return " ".join(parts)


def _alone(arm: Json) -> str:
    if not arm["scored"]:
        return f"No trial under {arm['strategy']} could be scored."
    text = (
        f"{arm['strategy']}: {arm['correct']:,} of {arm['checked']:,} correct"
        if arm["checked"]
        else f"{arm['strategy']}: unchecked"
    )
    if arm["round_trips"] is not None:
        text += f", in {arm['round_trips']:.1f} round trips"
    if arm["min_round_trips"] is not None:
        text += f" where {arm['min_round_trips']:.1f} would do"
    return text + "."


def _model_choice(results: Results) -> Headline | None:
    """Names a model only if, under a strategy, it is shown better than every other."""
    rows = [row for row in plain_records(results.model_comparison) if row["cases"]]
    findings: dict[str, list[str]] = {}
    for strategy in dict.fromkeys(row["strategy"] for row in rows):
        pairs = [row for row in rows if row["strategy"] == strategy]
        models = list(dict.fromkeys(name for row in pairs for name in (row["baseline"], row["model"])))
        wins = {(row["model"], row["baseline"]) for row in pairs if row["verdict"] == "better"}
        wins |= {(row["baseline"], row["model"]) for row in pairs if row["reverse_verdict"] == "better"}
        unbeaten = [model for model in models if not any(loser == model for _, loser in wins)]
        if all(row["verdict"] == "same" for row in pairs):
            finding = "the models are the same in accuracy and round trips"
        elif not wins:
            finding = "no model is shown to be better than another"
        elif len(unbeaten) == 1 and all((unbeaten[0], other) in wins for other in models if other != unbeaten[0]):
            finding = f"{unbeaten[0]} is better than {'every other model' if len(models) > 2 else next(iter(wins))[1]}"
        else:
            finding = f"choose among {', '.join(unbeaten or models)}: no other model is shown to be better"
        findings.setdefault(finding, []).append(strategy)
    text = " ".join(f"Under {' and '.join(strategies)}, {finding}." for finding, strategies in findings.items())
    return Headline("Which model", None, text) if text else None


def caveats(results: Results) -> list[Caveat]:
    trials, manifest, found = results.trials, results.manifest, []

    def who(origin: str) -> str:
        models = list(trials.loc[trials["origin"] == origin, "model"].unique())
        return "" if len(models) == len(manifest.models) else f" ({', '.join(models)})"

    if (trials["origin"] == "simulated").any():
        found.append(
            Caveat(
                f"Simulated{who('simulated')}: scripted models with made-up times and tokens. This says "
                "nothing about a real model."
            )
        )
    if len(dates := sorted(trials.loc[trials["origin"] == "replay", "date"].unique())):
        when = f"on {dates[0]}" if len(dates) == 1 else f"from {dates[0]} to {dates[-1]}"
        found.append(
            Caveat(f"Replayed{who('replay')} from recordings made {when}. The latencies are the recorded ones.")
        )
    found += [Caveat(note) for note in dict.fromkeys(model.note for model in manifest.models if model.note)]
    planned = results.total("planned")
    for status, verb in (("error", "ended in an error"), ("skipped", "were skipped")):
        details = trials.loc[trials["status"] == status, "detail"]
        if len(details):
            commonest = shorten(str(details.str.split("\n").str[0].mode()[0]), 240)
            found.append(
                Caveat(
                    f"{len(details):,} of {count(planned, 'trial')} {verb} and are not scored. Most often: {commonest}",
                    status == "error",
                )
            )
    if len(crashes := trials.loc[trials["status"] == "crashed", "detail"]):
        commonest = shorten(str(crashes.str.split("\n").str[0].mode()[0]), 240)
        found.append(
            Caveat(
                f"The agent crashed in {count(len(crashes), 'trial')}, which count against it. Most often: {commonest}",
                True,
            )
        )
    if side := results.total("side_requests"):
        found.append(
            Caveat(
                f"The agent made {count(side, 'side request')}. They are in its tokens and cost, "
                "and not in its round trips or calls."
            )
        )
    if missing := results.total("not_run"):
        found.append(
            Caveat(f"{missing:,} of {count(planned, 'trial')} were not run. {manifest.stopped_by or ''}".strip(), True)
        )
    if stale := results.total("stale"):
        found.append(
            Caveat(
                f"In {count(stale, 'trial')}, a declared tool, the user or the judge would now have answered "
                "differently. Run those again.",
                True,
            )
        )
    if failed := results.total("tool_errors"):
        text = (
            f"{count(failed, 'call')} to your own tools failed where no step expects it. Those that look like an "
            "outage made their trials errors; any others count against the model."
        )
        found.append(Caveat(text, True))
    if as_text := int(trials["faults"].str.contains("call_as_text").sum()):
        text = (
            f"In {count(as_text, 'trial')}, a tool call arrived as text and was not run. If you host the model, check "
            "that the server's tool-call parser and chat template are the ones for it."
        )
        found.append(Caveat(text, True))
    if trials["tags"].str.contains(AS_RECORDED).any():
        text = (
            "These cases were drafted from traces. Correct means 'did what the recorded agent did', mistakes included."
        )
        found.append(Caveat(text))
    if unjudged := results.total("unjudged"):
        criteria = "1 `judge` criterion was" if unjudged == 1 else f"{unjudged:,} `judge` criteria were"
        found.append(Caveat(f"{criteria} not checked, so accuracy may be too high. Add --judge MODEL.", True))
    if unchecked := results.total("scored") - results.total("checked"):
        found.append(
            Caveat(
                f"{count(unchecked, 'trial')} unchecked: with no steps and no answer in a case, "
                "giving up early would look efficient."
            )
        )
    live = trials[(trials["origin"] == "live") & trials["round_trips"].notna()]
    if manifest.clock and len(live):
        lag_ms, request_ms = (
            manifest.clock.lag_p95_ms,
            1000 * float((live["model_s"] / live["round_trips"]).median()),
        )
        if lag_ms > max(_TIMER_RESOLUTION_MS, _LAG_WORTH_A_WARNING * request_ms):
            found.append(
                Caveat(
                    f"The event loop ran up to {lag_ms:g} ms late (p95), against requests of "
                    f"{request_ms:,.0f} ms, so latencies may be "
                    "inflated. Lower --concurrency, free the machine, or look for an async tool that blocks.",
                    True,
                )
            )
    return found
