"""What a reader must know before trusting a report."""

from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.cases.model import AS_RECORDED
from evalkit.store.frames import commonest_cause
from evalkit.text import count, listing

_LAG_WORTH_A_WARNING = 0.05  # of a typical request
_TIMER_RESOLUTION_MS = 2
_CORRECTION_WORTH_A_WORD = 0.02  # of the bill


@dataclass(frozen=True)
class Caveat:
    text: str
    is_warning: bool = False


def model_notes(results: Results) -> list[str]:
    """A note names its models, unless it is on all of them."""
    models, notes = results.manifest.models, []
    for note in dict.fromkeys(model.note for model in models if model.note):
        labels = [model.label for model in models if model.note == note]
        notes.append(note if len(labels) == len(models) else f"{listing(labels)}: {note}")
    return notes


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
                + " They copy each case's `answer`, so it is not checked against your tools."
                * any(each.behind_agent for each in manifest.models)
            )
        )
    replayed = trials[(trials["origin"] == "replay") & (trials["status"] != "error")]  # a miss has today's date
    if len(dates := sorted(replayed["date"].unique())):
        when = f"on {dates[0]}" if len(dates) == 1 else f"from {dates[0]} to {dates[-1]}"
        found.append(
            Caveat(f"Replayed{who('replay')} from recordings made {when}. The latencies are the recorded ones.")
        )
    if manifest.options.get("replay") and not manifest.agent and any(each.behind_agent for each in manifest.models):
        found.append(Caveat("Your agent was not run: this only scored its recording. To test it, add --agent.", True))
    real = (arm for arm in results.arms if arm["scored"] and arm["origin"] != "simulated")
    if unpriced := list(dict.fromkeys(arm["model"] for arm in real if arm["cost_usd"] is None)):
        found.append(Caveat(f"The cost of {listing(unpriced)} is unknown: a price or a count of tokens is missing."))
    if 0 < results.summary["accuracy"].fillna(0).max() < 0.5:
        text = "No set-up got half of its checked trials right. See why they failed before you act on speed or cost."
        found.append(Caveat(text, True))
    planned = results.total("planned")
    for status, verb in (("error", "Ended in an error"), ("skipped", "Skipped")):
        details = trials.loc[(trials["status"] == status) & ~trials["scored"], "detail"]
        if len(details):
            commonest = commonest_cause(details)
            found.append(
                Caveat(
                    f"{verb}, and not scored: {len(details):,} of {count(planned, 'trial')}. Most often: {commonest}",
                    status == "error",
                )
            )
    if len(rejected := trials.loc[(trials["status"] == "error") & trials["scored"], "detail"]):
        text = (
            f"The host rejected {count(len(rejected), 'trial')} of cases that it took under another strategy. That "
            f"counts against the strategy. Most often: {commonest_cause(rejected)}"
        )
        found.append(Caveat(text, True))
    billed, steady = trials["cost_usd"].sum(), trials["steady_cost_usd"].sum()
    if (trials["cost_usd"] - trials["steady_cost_usd"]).abs().sum() > _CORRECTION_WORTH_A_WORD * billed:
        text = (
            "Some requests found the cache cold, or warmed by another run of their case. Comparisons price them as in "
            f"steady use: ${steady:,.4f} in all, where the bill was ${billed:,.4f}."
        )
        found.append(Caveat(text))
    if len(crashes := trials.loc[trials["status"] == "crashed", "detail"]):
        commonest = commonest_cause(crashes)
        found.append(
            Caveat(
                f"The agent crashed in {count(len(crashes), 'trial')}. That counts against it. Most often: {commonest}",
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
            f"{count(failed, 'call')} to your own tools failed where no step expects it. One that looks like an "
            "outage, or was the right call, makes its trial an error; any other counts against the model."
        )
        found.append(Caveat(text, True))
    if as_text := int(trials["faults"].str.contains("call_as_text").sum()):
        text = (
            f"In {count(as_text, 'trial')}, a tool call arrived as text and was not run. If you host the model, check "
            "that the server's tool-call parser and chat template are the ones for it."
        )
        found.append(Caveat(text, True))
    if unprinted := int(trials["faults"].str.contains("answer_not_printed").sum()):
        text = (
            f"In {count(unprinted, 'trial')}, the model's answer was right, but not what your agent printed. "
            "Its standard output is its answer, so send any log to standard error."
        )
        found.append(Caveat(text, True))
    if trials["tags"].str.contains(AS_RECORDED).any():
        text = (
            "These cases were drafted from traces. Correct means 'did what the recorded agent did', mistakes included. "
            "They are only the moments with several calls, so expect a smaller percentage saved in your traffic."
        )
        found.append(Caveat(text))
    elif results.total("checked") and not results.folder.expects_outcomes():
        found.append(Caveat("Only the calls were checked: no case has an `answer`, an `end_state` or a `judge`."))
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
