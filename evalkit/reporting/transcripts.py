"""One trial, as the page's explorer and `evalkit show` present it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evalkit.analysis.audits import AuditResults, past_of
from evalkit.analysis.results import Results
from evalkit.reporting.audit_words import chains_of, notes_by_turn
from evalkit.reporting.marking import marked
from evalkit.text import NOT_RECORDED, as_text, printable, without_middle
from evalkit.trace import Call, Json, Trial, Turn

_MOST_CALLS = 60
_LONGEST_NAME, _LONGEST_VALUE, _LONGEST_TEXT = 80, 600, 3000  # characters. A trial that went wrong has more room
_MORE_ROOM = 6


@dataclass
class Background:
    """What a trial's record does not hold."""

    system: str
    history: list[str]
    notes: dict[int, list[str]]  # by turn


def backgrounds(results: Results) -> Callable[[Trial], Background]:
    if isinstance(results, AuditResults):
        return _of_an_audit(results)
    openings, strategies = results.folder.openings(), {each.name: each for each in results.manifest.strategies}

    def background(trial: Trial) -> Background:
        system, history = openings.get(trial.case, (None, []))
        system = strategies[trial.strategy].system_for(system) if trial.output is None else trial.system
        return Background(system or "", [line for past in history for line in past.lines], {})

    return background


def _of_an_audit(results: AuditResults) -> Callable[[Trial], Background]:
    chains, system_of = chains_of(results), results.folder.system_texts()

    def background(trial: Trial) -> Background:
        systems = (system_of(name) for _, name in (trial.traced.contexts if trial.traced else ()))
        history = [line for past in past_of(trial) for line in past.lines]
        return Background("\n\n".join(dict.fromkeys(systems)).strip(), history, notes_by_turn(trial, chains))

    return background


def shown(value: Any, limit: int) -> str:
    return printable(without_middle(as_text(value), limit))


def transcript(trial: Trial, background: Background) -> Json:
    """What is empty is left out."""
    room = _MORE_ROOM if trial.scores.correct is False else 1
    notes = [*([trial.detail] if trial.detail else []), *trial.reasons[:_MOST_CALLS]]
    notes += [f"Failed attempt: {failure}" for failure in trial.failed_attempts[:5]]
    return _filled(
        prompt=shown(trial.prompt, _LONGEST_TEXT * _MORE_ROOM),
        history=[shown(line, _LONGEST_VALUE) for line in background.history[-_MOST_CALLS:]],
        state=trial.state is not None and shown(trial.state, _LONGEST_TEXT * room),
        side=[shown(turn.brief, _LONGEST_VALUE) for turn in trial.side_turns[:_MOST_CALLS]],
        output=shown(trial.output or "", _LONGEST_TEXT),
        notes=[shown(note, _LONGEST_TEXT) for note in notes],
        mismatches=[[shown(each.subject, _LONGEST_VALUE), *marked(each)] for each in trial.mismatches],
        turns=[
            _turn(
                turn, background.notes.get(number, []), room, has_content=not trial.traced or trial.traced.has_content
            )
            for number, turn in enumerate(trial.turns, 1)
        ],
    )


def _filled(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value}


def _turn(turn: Turn, notes: list[str], room: int, *, has_content: bool) -> Json:
    longest_text, longest_value = _LONGEST_TEXT * room, _LONGEST_VALUE * room
    return _filled(
        user=turn.user is not None and shown(turn.user or NOT_RECORDED, longest_text),
        text=shown(turn.text, longest_text) if turn.text.strip() else None,
        silence=silence_of(turn, has_content=has_content),
        model=round(turn.model_s or 0, 3),
        tools=round(turn.tool_s, 3),
        stop=shown(turn.provider_stop or turn.stop, _LONGEST_NAME),
        more=max(len(turn.calls) - _MOST_CALLS, 0),
        calls=[_call(call, longest_value, has_content) for call in turn.calls[:_MOST_CALLS]],
        unread=[
            [
                shown(each.name, _LONGEST_NAME),
                shown(each.arguments_text, longest_text),
                shown(each.error, longest_value),
            ]
            for each in turn.blocks[:_MOST_CALLS]
            if each.error
        ],
        programs=[
            [shown(each.code or "", longest_text), shown(each.output or "", longest_text), each.is_error]
            for each in turn.programs[:_MOST_CALLS]
        ],
        notes=[shown(note, _LONGEST_VALUE) for note in notes],
    )


def silence_of(turn: Turn, *, has_content: bool) -> str:
    """What stands for a message with nothing in it."""
    if turn.text.strip() or turn.blocks or turn.calls or turn.programs:
        return ""
    return "(The message is empty.)" if has_content else NOT_RECORDED


def _call(call: Call, longest: int, has_content: bool) -> list[Any]:
    return [
        call.id,
        shown(call.provider_id or "", _LONGEST_NAME),
        shown(call.name, _LONGEST_NAME),
        shown(call.arguments_text, longest),
        shown(call.error or call.output, longest) if has_content or call.error else NOT_RECORDED,
        int(bool(call.error)),
        round(call.started_s or 0, 3),
        round(call.ended_s or 0, 3),
        " ".join(call.repairs),
    ]
