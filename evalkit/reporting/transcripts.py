"""One trial, as the page's explorer and `evalkit show` present it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from evalkit.analysis.audit_results import AuditResults, past_of
from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting.audit_words import notes_by_turn
from evalkit.reporting.marking import marked
from evalkit.text import NOT_RECORDED, as_text, printable, without_middle
from evalkit.trial import Call, Trial, Turn

_MOST_CALLS = 60
_LONGEST_NAME, _LONGEST_VALUE, _LONGEST_TEXT = 80, 600, 3000  # characters. A trial that went wrong has more room
_MORE_ROOM = 6
_A_WASTED_MESSAGE = re.compile(r"Message (\d+) cost a round trip")


@dataclass
class Spare:
    """The room in a page for long results, whole."""

    characters: int = 3_000_000

    def whole(self, text: str) -> str | None:
        if len(text) > self.characters // 10:  # so that a few do not take it all
            return None
        self.characters -= len(text)
        return printable(text)


@dataclass
class Background:
    """What a trial's record does not hold."""

    system: str
    history: list[str]
    notes: dict[int, list[str]]  # by turn
    marks: Collection[tuple[int, str]] = ()  # turns and kinds of waste, for the chart of an audit's conversation


def backgrounds(results: Results | AuditResults) -> Callable[[Trial], Background]:
    if isinstance(results, AuditResults):
        return _of_an_audit(results)
    openings, strategies = results.folder.openings(), {each.name: each for each in results.manifest.strategies}

    def background(trial: Trial) -> Background:
        system, history = openings.get(trial.case, (None, []))
        system = strategies[trial.strategy].system_for(system) if trial.output is None else trial.system
        return Background(system or "", [line for past in history for line in past.lines], {})

    return background


def _of_an_audit(results: AuditResults) -> Callable[[Trial], Background]:
    reported = set(zip(results.opportunities["kind"], results.opportunities["tools"], strict=True))
    system_of = results.folder.system_texts()

    def background(trial: Trial) -> Background:
        systems = (system_of(name) for _, name in (trial.traced.contexts if trial.traced else ()))
        history = [line for past in past_of(trial) for line in past.lines]
        found = trial.traced.opportunities if trial.traced else ()
        marks = {(each.turn, each.kind) for each in found if (each.kind, " ".join(each.tools)) in reported}
        return Background("\n\n".join(dict.fromkeys(systems)).strip(), history, notes_by_turn(trial, reported), marks)

    return background


def shown(value: Any, limit: int) -> str:
    return printable(without_middle(as_text(value), limit))


def transcript(trial: Trial, background: Background, spare: Spare) -> Json:
    """What is empty is left out."""
    room = _MORE_ROOM if trial.scores.correct is False else 1
    by_turn, notes = defaultdict(list, background.notes), [trial.detail] if trial.detail else []
    for reason in trial.reasons[:_MOST_CALLS]:
        wasted = _A_WASTED_MESSAGE.match(reason)
        (by_turn[int(wasted[1])] if wasted else notes).append(reason)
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
            _turn(trial, turn, by_turn[number], room, spare) | _context(turn, number, background)
            for number, turn in enumerate(trial.turns, 1)
        ],
    )


def _context(turn: Turn, number: int, background: Background) -> Json:
    marks = [kind for kind in ("cache_break", "large_result") if (number, kind) in background.marks]
    marks += ["sub_agent"] * any(call.delegates for call in turn.calls)
    return _filled(sent=turn.input_tokens, cached=turn.cached_tokens, marks=marks)


def _filled(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value}


def _turn(trial: Trial, turn: Turn, notes: list[str], room: int, spare: Spare) -> Json:
    longest_text, longest_value = _LONGEST_TEXT * room, _LONGEST_VALUE * room
    return _filled(
        user=turn.user is not None and shown(turn.user or NOT_RECORDED, longest_text),
        text=shown(turn.text, longest_text) if turn.text.strip() else None,
        silence=silence_of(trial, turn),
        model=round(turn.model_s or 0, 3),
        tools=round(turn.tool_s, 3),
        stop=shown(turn.provider_stop or turn.stop, _LONGEST_NAME),
        more=max(len(turn.calls) - _MOST_CALLS, 0),
        calls=[_call(trial, call, longest_value, spare) for call in turn.calls[:_MOST_CALLS]],
        batches=[
            [shown(each.name, _LONGEST_NAME), shown(each.arguments_text, longest_text)]
            for each in turn.blocks[:_MOST_CALLS]
            if each.is_batch and not (each.error or turn.programs)
        ],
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


def silence_of(trial: Trial, turn: Turn) -> str:
    """What stands for a message with nothing in it."""
    if turn.text.strip() or turn.blocks or turn.calls or turn.programs:
        return ""
    return "(The message is empty.)" if not trial.traced or trial.traced.has_content else NOT_RECORDED


def output_of(trial: Trial, call: Call) -> str:
    """In traces and in an agent's traffic, a result is known only if it was sent to the model."""
    is_from_traffic = trial.traced or trial.output is not None
    return NOT_RECORDED if is_from_traffic and call.output is None else as_text(call.output)


def _call(trial: Trial, call: Call, longest: int, spare: Spare) -> list[Any]:
    result, longest_result = call.error or output_of(trial, call), max(longest, _LONGEST_TEXT)
    return [
        call.id,
        shown(call.provider_id or "", _LONGEST_NAME),
        shown(call.name, _LONGEST_NAME),
        shown(call.arguments_text, longest),
        shown(result, longest_result),
        int(bool(call.error)),
        round(call.started_s or 0, 3),
        round(call.ended_s or 0, 3),
        " ".join(call.repairs),
        (spare.whole(result) or 1) if len(result) > longest_result else 0,  # 1 where it is only cut
    ]
