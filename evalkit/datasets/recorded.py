"""Gives a drafted case what its recording holds: the history, the steps' results and the recorded answers."""

from collections.abc import Mapping, Sequence

from evalkit.cases.model import Case, CaseEntry, DatasetFile
from evalkit.cases.recordings import LookUps, Recording, agreed_results
from evalkit.cases.tools import OfferedTool
from evalkit.cases.typed import settled
from evalkit.datasets.documents import Document
from evalkit.effects.deciding import has_side_effects
from evalkit.errors import suggest
from evalkit.json_values import structured_if_it_is


def take_from_recordings(file: DatasetFile, cases: Sequence[Case], document: Document) -> None:
    """`cases` are the file's, in its order."""
    for call in (
        *file.look_ups,
        *(c for messages in file.recordings.values() for past in messages for c in past.calls),
    ):
        call.args, call.returns = (
            settled(call.args, as_text=False),
            structured_if_it_is(settled(call.returns, as_text=False)),
        )
    recordings = {name: Recording(messages) for name, messages in file.recordings.items()}
    tools: Mapping[str, OfferedTool] = {tool.name: tool for case in cases for tool in case.tools} if recordings else {}
    agreed = agreed_results(
        recordings.values(),
        file.look_ups,
        lambda name, arguments: has_side_effects(name, arguments, tools[name].side_effects if name in tools else None),
    )
    for position, (entry, case) in enumerate(zip(file.cases, cases, strict=True)):
        if entry.recording is None:
            continue
        if problem := _problem_with(entry, recordings):
            raise document.error(("cases", position, "recording"), problem)
        recording = recordings[entry.recording]
        case.is_drafted, case.look_ups = True, LookUps(recording, entry.message, agreed)
        case.history = case.history or recording.before(entry.message)
        for number, part in enumerate(case.parts, entry.message):
            if "recorded_answer" not in (entry if part is case else part).model_fields_set:
                part.recorded_answer = recording.answer_of(number)
            for _, steps in part.step_lists:
                left = recording.calls_of(number)
                for step in (each for each in steps if each.returns is None and each.error is None):
                    fitting = (
                        n
                        for n, c in enumerate(left)
                        if c.tool == step.tool and not c.error and case.accepts(step, c.args)
                    )
                    if (found := next(fitting, None)) is not None:
                        step.returns = left.pop(found).returns


def _problem_with(entry: CaseEntry, recordings: Mapping[str, Recording]) -> str | None:
    name = entry.recording or ""
    if name not in recordings:
        return f"there is no recording '{name}'. {suggest(name, recordings)}"
    if (last := entry.message + len(entry.then)) > len(recordings[name].starts):
        return f"'{name}' has no user message {last}. Lower `message`, or draft again."
    return None
