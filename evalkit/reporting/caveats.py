"""What a reader must know before trusting a report."""

from collections.abc import Iterator
from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.store.frames import commonest_cause
from evalkit.text import count, listing

_LAG_WORTH_A_WARNING = 0.05  # of a typical request
_TIMER_RESOLUTION_MS = 2
_CORRECTION_WORTH_A_WORD = 0.02  # of the bill
_CACHING_WORTH_A_WORD = 0.2  # of a set-up's bill
_FAULTS_TO_LOOK_INTO = {
    "call_as_text": "a tool call arrived as text and was not run. If you host the model, check that the server's "
    "tool-call parser and chat template are the ones for it.",
    "answer_not_printed": "the model's answer was right, but not what your agent printed. Its standard output is its "
    "answer, so send any log to standard error.",
}


@dataclass(frozen=True)
class Caveat:
    """One remark. A warning may change the conclusion."""

    text: str
    is_warning: bool = False
    in_brief: str = ""  # for a first screen, where it limits what the figures mean


def warnings_among(found: list[Caveat]) -> list[str]:
    return [each.text for each in found if each.is_warning]


def limits_among(found: list[Caveat]) -> list[str]:
    return [each.in_brief for each in found if each.in_brief and not each.is_warning]


def model_notes(results: Results) -> list[str]:
    """A note names its models, unless it is on all of them."""
    models, notes = results.manifest.models, []
    for note in dict.fromkeys(model.note for model in models if model.note):
        labels = [model.label for model in models if model.note == note]
        notes.append(note if len(labels) == len(models) else f"{listing(labels)}: {note}")
    return notes


def caveats(results: Results) -> list[Caveat]:
    return [each for find in (_origins, _gaps, _faults, _checks, _clock) for each in find(results)]


def _origins(results: Results) -> Iterator[Caveat]:
    trials, manifest = results.trials, results.manifest
    has_an_agent = any(each.behind_agent for each in manifest.models)

    def who(origin: str) -> str:
        models = list(trials.loc[trials["origin"] == origin, "model"].unique())
        return "" if len(models) == len(manifest.models) else f" ({', '.join(models)})"

    if (trials["origin"] == "simulated").any():
        text = f"Simulated{who('simulated')}: scripted models with made-up times, tokens and prices."
        copied = " They copy each case's `answer`, so it is not checked against your tools." if has_an_agent else ""
        yield Caveat(f"{text} This says nothing about a real model.{copied}")
    replayed = trials[(trials["origin"] == "replay") & (trials["status"] != "error")]  # a miss has today's date
    if len(dates := sorted(replayed["date"].unique())):
        when = f"on {dates[0]}" if len(dates) == 1 else f"from {dates[0]} to {dates[-1]}"
        yield Caveat(f"Replayed{who('replay')} from recordings made {when}. The latencies are the recorded ones.")
    if manifest.options.get("replay") and has_an_agent and not manifest.agent:
        yield Caveat("Your agent was not run: this only scored its recording. To test it, add --agent.", True)


def _gaps(results: Results) -> Iterator[Caveat]:
    """In what was priced, scored and run."""
    trials, planned = results.trials, count(results.total("planned"), "trial")
    real = (arm for arm in results.arms if arm["scored"] and arm["origin"] != "simulated")
    if unpriced := list(dict.fromkeys(arm["model"] for arm in real if arm["cost_usd"] is None)):
        yield Caveat(f"The cost of {listing(unpriced)} is unknown: a price or a count of tokens is missing.")
    if 0 < results.summary["accuracy"].fillna(0).max() < 0.5 and not results.set_ups.cannot_judge:
        text = "No set-up got half of its checked trials right. See why, before you trust speed or cost."
        yield Caveat(text, True)
    for status, verb in (("error", "Ended in an error"), ("skipped", "Skipped")):
        if len(details := trials.loc[(trials["status"] == status) & ~trials["scored"], "detail"]):
            text = f"{verb}, and not scored: {len(details):,} of {planned}. Most often: {commonest_cause(details)}"
            yield Caveat(text, status == "error", in_brief=text)
    if len(rejected := trials.loc[(trials["status"] == "error") & trials["scored"], "detail"]):
        text = f"The host rejected {count(len(rejected), 'trial')} of cases that it took under another strategy."
        yield Caveat(f"{text} That counts against the strategy. Most often: {commonest_cause(rejected)}", True)
    billed, steady = trials["cost_usd"].sum(), trials["steady_cost_usd"].sum()
    if (trials["cost_usd"] - trials["steady_cost_usd"]).abs().sum() > _CORRECTION_WORTH_A_WORD * billed:
        yield Caveat(
            "Some requests found the cache cold, or warmed by another run of their case. Comparisons price them as in "
            f"steady use: ${steady:,.4f} in all, where the bill was ${billed:,.4f}."
        )
    if models := dict.fromkeys(model for model, _ in results.set_ups.not_asked_to_cache):
        unasked, is_aside = listing(models), results.set_ups.ranks_without_caching
        text = f"{unasked} caches only when asked, so against a model that cached, both are priced without caching"
        bills = trials.groupby(["model", "strategy"])[["cost_usd", "uncached_cost_usd"]].sum()
        matters = is_aside and (bills["cost_usd"] < (1 - _CACHING_WORTH_A_WORD) * bills["uncached_cost_usd"]).any()
        brief = f"The ranking leaves caching aside, as {unasked} was not asked to cache: add -s cache."
        yield Caveat(f"{text}{': add -s cache' * is_aside}.", in_brief=brief if matters else "")
    if len(crashes := trials.loc[trials["status"] == "crashed", "detail"]):
        text = f"The agent crashed in {count(len(crashes), 'trial')}. That counts against it."
        yield Caveat(f"{text} Most often: {commonest_cause(crashes)}", True)
    if side := results.total("side_requests"):
        text = f"The agent made {count(side, 'side request')}."
        yield Caveat(f"{text} They are in its tokens and cost, and not in its round trips or calls.")
    if missing := results.total("not_run"):
        yield Caveat(f"{missing:,} of {planned} were not run. {results.manifest.stopped_by or ''}".strip(), True)
    if stale := results.total("stale"):
        text = "a declared tool, the user or the judge would now have answered differently. Run those again."
        yield Caveat(f"In {count(stale, 'trial')}, {text}", True)


def _faults(results: Results) -> Iterator[Caveat]:
    """Those that may be the set-up's, and not the model's."""
    if failed := results.total("tool_errors"):
        case = results.trials.loc[results.trials["tool_errors"] > 0, "case"].iloc[0]
        text = f"{count(failed, 'call')} to your own tools failed where no step expects it, first in the case {case}."
        yield Caveat(
            f"{text} An outage or a right call that failed is not scored; any other counts against the model.", True
        )
    for fault, text in _FAULTS_TO_LOOK_INTO.items():
        if number := int(results.trials["faults"].str.contains(fault).sum()):
            yield Caveat(f"In {count(number, 'trial')}, {text}", True)


def _checks(results: Results) -> Iterator[Caveat]:
    if results.set_ups.is_of_a_draft:
        mistakes = " With no outcomes, a recording's mistakes are expected too." if results.only_agrees else ""
        yield Caveat(
            f"These cases were drafted from the moments with calls, so expect a smaller percentage saved.{mistakes}"
        )
    elif results.total("checked") and not results.folder.expects_outcomes():
        text = "Only the calls were checked: no case has an `answer`, an `end_state` or a `judge`."
        yield Caveat(text, in_brief="Only the calls were checked, and no answer.")
    if unjudged := results.total("unjudged"):
        criteria = "1 `judge` criterion was" if unjudged == 1 else f"{unjudged:,} `judge` criteria were"
        yield Caveat(f"{criteria} not checked, so accuracy may be too high. Add --judge MODEL.", True)
    if unchecked := results.total("scored") - results.total("checked") - results.total("off_record"):
        text = "with nothing to check in a case, giving up early would look efficient."
        yield Caveat(f"{count(unchecked, 'trial')} unchecked: {text}")


def _clock(results: Results) -> Iterator[Caveat]:
    live = results.trials[(results.trials["origin"] == "live") & results.trials["round_trips"].notna()]
    if results.manifest.clock and len(live):
        lag_ms = results.manifest.clock.lag_p95_ms
        request_ms = 1000 * float((live["model_s"] / live["round_trips"]).median())
        if lag_ms > max(_TIMER_RESOLUTION_MS, _LAG_WORTH_A_WARNING * request_ms):
            text = f"The event loop ran up to {lag_ms:g} ms late (p95), against requests of {request_ms:,.0f} ms, so"
            fix = "Lower --concurrency, free the machine, or look for an async tool that blocks."
            yield Caveat(f"{text} latencies may be inflated. {fix}", True)
