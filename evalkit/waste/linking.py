"""Reads a conversation's links by the rules that suit its agent."""

from evalkit.effects.names import is_a_scratchpad
from evalkit.trial import Trial
from evalkit.waste.dependence import Link, LinkReader, Setting
from evalkit.waste.workspace import works_on_files
from evalkit.waste.workspace_dependence import WorkspaceReader


def links_of(trial: Trial, setting: Setting) -> list[Link]:
    calls = [call for turn in trial.turns for call in turn.calls if not is_a_scratchpad(call.name)]
    is_in_a_workspace = setting.has_content and sum(map(works_on_files, calls)) > len(calls) / 2
    reader = (WorkspaceReader if is_in_a_workspace else LinkReader)(setting)
    reader.hear(trial.prompt, 1)
    for number, turn in enumerate(trial.turns, 1):
        reader.read(number, turn)
    return reader.links
