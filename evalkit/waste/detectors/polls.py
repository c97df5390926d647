"""Round trips that only ask whether something has finished."""

import re
from collections.abc import Iterator, Sequence

from evalkit.effects.deciding import command_of
from evalkit.effects.names import is_a_shell
from evalkit.json_values import Json
from evalkit.text import as_text
from evalkit.trial import Call, Opportunity, Turn
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind

POLL = Kind(
    "poll",
    "{tools} is called again and again until something has finished, in {where}. One call that waits {would} save",
    "only learns that something has not finished",
    "Have {first} wait until the work is done, up to a time limit.",
    'Add to {rules}: "Wait for a long command in one call, with a long timeout. Do not check on it again and again."',
    brief="Have {tools} wait until it is done.",
)
_UNFINISHED = re.compile(
    r"\b(pending|running|queued|in.progress|processing|waiting|started|not.(ready|finished|done|complete)\w*)\b"
    r'|"(is_)?(done|ready|finished|completed?)": false',
    re.IGNORECASE,
)
_SLEEP = re.compile(r"(?:\w*sh -l?c )?['\"]?sleep [\d.]+\w?\s*(?:;|&&|$)\s*")
_HOW_LONG = re.compile(r"timeout|yield|wait|sleep|seconds|description|max_output")
_NAMED_AS_A_CHECK = re.compile(r"(poll|wait)\w*|(bash|task)_?output", re.IGNORECASE)
Question = tuple[str, Json]
_WHERE_A_STATUS_IS = 400  # characters from a result's start


class Polls(Detector):
    """Of the checks in a row, the last is needed, and a tool that waits would have given its result."""

    kinds, order = (POLL,), 5

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        turns = conversation.trial.turns
        for check, again in _same_calls_in_a_row(turns):
            calls = [call for call in turns[check - 1].calls if _question_of(call)]
            if all(_only_checks(call, conversation) for call in calls) and any(map(_says_unfinished, calls)):
                for number in range(check, again):
                    found = conversation.without_turn(
                        number, POLL, sorted({call.name for call in calls}), other_turn=again
                    )
                    found.seconds = None  # the work takes as long either way
                    yield found


def _same_calls_in_a_row(turns: Sequence[Turn]) -> Iterator[tuple[int, int]]:
    """Pairs of turns with nothing but sleep between them, where the later asks nothing new."""
    last, asked = 0, list[Question]()
    for number, turn in enumerate(turns, 1):
        questions = list(filter(None, map(_question_of, turn.calls)))
        if turn.user is not None or not turn.calls:
            asked = []
        if questions:
            if all(each in asked for each in questions):
                yield last, number
            last, asked = number, questions


def _question_of(call: Call) -> Question | None:
    """What it asks, apart from how long to wait. None if it only sleeps."""
    arguments = {name: value for name, value in (call.arguments or {}).items() if not _HOW_LONG.search(name)}
    if is_a_shell(call.name):
        command = command_of(arguments)
        text = " ".join(map(str, command)) if isinstance(command, list) else str(command)
        rest = text[sleep.end() :] if (sleep := _SLEEP.match(text)) else text
        return (call.name, {"command": rest}) if rest else None
    return None if call.name.lower() in ("sleep", "wait") and not arguments else (call.name, arguments)


def _only_checks(call: Call, conversation: Examined) -> bool:
    question = _question_of(call)
    if question is None or call.arguments is None or call.error:
        return False
    if call.name == "write_stdin":  # Codex's way to read more of a running command
        return not call.arguments.get("chars")
    return bool(_NAMED_AS_A_CHECK.fullmatch(call.name)) or not conversation.setting.has_side_effects(*question)


def _says_unfinished(call: Call) -> bool:
    """A command that starts by sleeping says so itself."""
    if is_a_shell(call.name) and "sleep " in str(command_of(call.arguments or {}))[:20]:
        return True
    return call.output is not None and bool(_UNFINISHED.search(as_text(call.output), 0, _WHERE_A_STATUS_IS))


DETECTOR = Polls
