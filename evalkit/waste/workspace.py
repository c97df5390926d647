"""What a call does with files, for agents whose work is in a folder of them."""

import re
from dataclasses import dataclass

from evalkit.effects.deciding import command_of
from evalkit.effects.names import is_a_shell, words_of
from evalkit.effects.shell import programs_in
from evalkit.json_values import first
from evalkit.matching.flow import values_in
from evalkit.trial import Call

_PATH_FIELDS = ("file_path", "filePath", "absolute_path", "target_file", "dir_path", "path", "filename")
_SEARCHING = frozenset("grep glob search find".split())
_EDITING = frozenset("edit editor patch replace write create insert".split())
_WHERE_IT_STARTS = re.compile(r"offset|start|range|line_number", re.IGNORECASE)
_SHOWS_FILES = frozenset("cat nl head wc ls tree".split())
_NAMES_NO_FILE = frozenset("cd pwd echo sort".split())
_FROM_THE_TOP = re.compile(r"1,\d+p")
_OF_THE_REPOSITORY = frozenset("status log diff branch remote".split())
_A_NAME = re.compile(r"[A-Za-z_]\w{5,}")


@dataclass(frozen=True)
class Reading:
    """A look-up among files."""

    paths: tuple[str, ...] | None  # that it shows from their start. None for a search, or for chosen lines
    words: frozenset[str]


def works_on_files(call: Call) -> bool:
    has_a_path = first(call.arguments or {}, *_PATH_FIELDS) is not None
    return has_a_path or is_a_shell(call.name) or call.name.lower() in ("apply_patch", "grep", "glob", "write_stdin")


def is_an_edit(call: Call) -> bool:
    return works_on_files(call) and not _EDITING.isdisjoint(words_of(call.name)) and call.name != "write_stdin"


def reading_of(call: Call) -> Reading:
    """For a call that has no side effects."""
    arguments = call.arguments or {}
    if is_a_shell(call.name):
        command = command_of(arguments)
        text = str(command[-1] if isinstance(command, list) and command[1:2] in (["-c"], ["-lc"]) else command)
        return Reading(_paths_shown_by(text) if text in (command, *command) else None, frozenset(_A_NAME.findall(text)))
    words, path = frozenset(_A_NAME.findall(" ".join(map(str, values_in(arguments))))), first(arguments, *_PATH_FIELDS)
    skips_lines = any(_WHERE_IT_STARTS.search(name) and value not in (None, 0, 1) for name, value in arguments.items())
    is_a_search = "pattern" in arguments or not _SEARCHING.isdisjoint(words_of(call.name))
    return Reading(None if skips_lines or is_a_search or not isinstance(path, str) else (path,), words)


def _paths_shown_by(command: str) -> tuple[str, ...] | None:
    paths: list[str] = []
    for program, *rest in programs_in(command) or [[""]]:
        named = [word for word in rest if not (word.startswith("-") or word.isdecimal())]
        if program == "sed" and named and _FROM_THE_TOP.fullmatch(named[0]):
            paths += named[1:]
        elif program in _SHOWS_FILES:
            paths += named
        elif program not in _NAMES_NO_FILE and not (
            program == "git" and len(named) == 1 and named[0] in _OF_THE_REPOSITORY
        ):
            return None
    return tuple(paths)
