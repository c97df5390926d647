"""`evalkit show`."""

import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evalkit.cli.terminal import say, show_table
from evalkit.errors import EvalkitError, suggest
from evalkit.text import NOT_RECORDED, as_text, count, without_middle

if TYPE_CHECKING:
    from evalkit.trial import Mismatch, Trial

_TIMELINE_WIDTH = 30
_LONGEST_SYSTEM_TEXT = 1000


def show(
    run: Annotated[Path, Argument(metavar="RUN")],
    case: Annotated[str | None, Argument(metavar="[CASE]", help="An id or a glob. Without it, the summary.")] = None,
    model: Annotated[str | None, Option("-m", "--model", metavar="MODEL", help="Only this model.")] = None,
    strategy: Annotated[str | None, Option("-s", "--strategy", metavar="STRATEGY", help="Only this strategy.")] = None,
) -> None:
    """Show a run, or a case's transcripts and timelines."""
    from evalkit.analysis.audit_results import AuditResults
    from evalkit.cli.results import show_audit, show_run
    from evalkit.reporting.run_and_audit import open_results
    from evalkit.reporting.tables import waste_table
    from evalkit.reporting.transcripts import backgrounds

    results = open_results(run)
    if not (case or model or strategy):
        if isinstance(results, AuditResults):
            show_audit(results)
        else:
            show_run(results)
            show_table(waste_table(results))
        say(f"For transcripts: evalkit show {run} CASE")
        return
    chosen = results.trials
    if "conversation_id" in chosen and (chosen["conversation_id"] == case).any():  # the trace's own id
        chosen, case = chosen[chosen["conversation_id"] == case], None
    for column, pattern in (("case", case), ("model", model), ("strategy", strategy)):
        known = list(chosen[column].unique())
        matching = [name for name in known if pattern in (None, name) or fnmatch.fnmatchcase(name, str(pattern))]
        if not matching:
            raise EvalkitError(f"{run} has no {column} '{pattern}'. {suggest(str(pattern), known)}")
        chosen = chosen[chosen[column].isin(matching)]
    longest, shown_case = chosen["latency_s"].fillna(0).groupby(chosen["case"]).max(), None
    background_of, shown_system = backgrounds(results), ""
    for trial in results.folder.trials_at(chosen.index):
        background = background_of(trial)
        if trial.case != shown_case:
            shown_case = trial.case
            say((f"\n{trial.case}", "bold underline"))
            for line in background.history:
                say((line, "dim"))
            say(trial.prompt or NOT_RECORDED)
        if background.system != shown_system:  # once, for as long as it stays the same
            shown_system = background.system
            say(("\nSystem prompt: ", "bold"), (without_middle(shown_system, _LONGEST_SYSTEM_TEXT) or "none", "dim"))
        own_s = sum((turn.model_s or 0) + turn.tool_s for turn in trial.turns)
        _show_trial(trial, max(longest[trial.case], own_s), background.notes)


def _show_trial(trial: "Trial", longest_s: float, notes: dict[int, list[str]]) -> None:
    from evalkit.reporting.transcripts import output_of, silence_of

    def bar(start_s: float, end_s: float, mark: str, style: str) -> tuple[str, str]:
        if not longest_s:  # no times were recorded
            return "  ", style
        start = min(round(_TIMELINE_WIDTH * start_s / longest_s), _TIMELINE_WIDTH - 1)
        length = max(1, round(_TIMELINE_WIDTH * end_s / longest_s) - start)
        return f"  |{(' ' * start + mark * length).ljust(_TIMELINE_WIDTH)}| {end_s - start_s:6.2f} s  ", style

    from evalkit.cases.model import only_agrees
    from evalkit.reporting.passing import AGREEMENT, CORRECTNESS

    correct, indent = trial.scores.correct, " " * (_TIMELINE_WIDTH + 17 if longest_s else 4)
    unknown = "unchecked" if trial.status == "completed" else trial.status
    outcome: str = unknown if correct is None else (AGREEMENT if only_agrees(trial.tags) else CORRECTNESS).of(correct)
    title = f"\n{trial.model}, {trial.strategy}, repeat {trial.repeat} ({trial.origin}): "
    if traced := trial.traced:
        title, outcome = f"\n{trial.model}, conversation {traced.conversation} of {traced.source}", ""
    say(
        (title, "bold"),
        (outcome, "green" if correct else "" if outcome == "unchecked" else "red"),
        f", {count(len(trial.turns), 'round trip')}",
    )
    now = 0.0
    for number, turn in enumerate(trial.turns, 1):
        if turn.user is not None:
            say(("  User: ", "bold"), turn.user or NOT_RECORDED)
        say(bar(now, now + (turn.model_s or 0), "#", "blue"), f"message {number} ({turn.provider_stop or turn.stop})")
        for note in notes.get(number, ()):
            say(indent, (note, "yellow"))
        for line in turn.text.splitlines():
            say(indent, (line, "italic"))
        if silence := silence_of(trial, turn):
            say(indent, (silence, "dim"))
        for program in turn.programs:
            for line in (program.code or "").strip().splitlines():
                say(indent, (f"  {line}", "magenta"))
        for call in turn.calls:
            start_s, end_s = (now + (turn.model_s or 0 if at is None else at) for at in (call.started_s, call.ended_s))
            ids = f"  [{' '.join(filter(None, (call.id, call.provider_id, *call.repairs)))}]"
            say(bar(start_s, end_s, "=", "cyan"), f"  {call.name}({call.arguments_text})", (ids, "dim"))
            output = output_of(trial, call)
            say(indent, (f"  error: {call.error}", "red") if call.error else (f"  -> {output}", "dim"))
        for program in (each for each in turn.programs if each.output is not None):
            say(indent, (f"The code gave: {program.output}", "red" if program.is_error else "dim"))
        for block in (each for each in turn.blocks if each.error):
            say(indent, (f"  {block.name}({block.arguments_text}): {block.error}", "red"))
        now += (turn.model_s or 0) + turn.tool_s
    for turn in trial.side_turns:
        say(("  Side request: ", "bold"), turn.brief)
    if trial.output and trial.status not in ("crashed", "error"):  # then its detail has it
        say(("  It printed: ", "bold"), trial.output)
    if trial.state is not None:
        say(("  State at the end: ", "bold"), as_text(trial.state))
    for note in (
        *(f"Failed attempt: {each}" for each in trial.failed_attempts),
        *trial.reasons,
        *filter(None, [trial.detail]),
    ):
        say((f"  {note}", "yellow"))
    for mismatch in trial.mismatches:
        _show_mismatch(mismatch)


def _show_mismatch(mismatch: "Mismatch") -> None:
    from evalkit.reporting.marking import marked

    say((f"  {mismatch.subject}", "bold"))
    for label, pieces in zip(("expected", "actual"), marked(mismatch), strict=True):
        styled = [(f"«{text}»", "reverse") if differs else text for text, differs in pieces or [("nothing", False)]]
        say((f"    {label:<9}", "dim"), *styled)
