"""A call has side effects by its tool's declaration, else by its name, and for a shell or SQL tool by its command."""

import re
from typing import Any

from evalkit.effects import names, shell, sql
from evalkit.json_values import Json, listed

_COMMAND_FIELDS = ("command", "cmd", "commands", "script")
_WRITING_METHODS = ("POST", "PUT", "PATCH", "DELETE")
_AN_AMOUNT = re.compile(r"\W?\d[\d.,]*( ?[A-Za-z]{3,7})?")


def has_side_effects(name: str, arguments: Json | None = None, declared: bool | None = None) -> bool:
    """What is unknown may have them. Without arguments, this is about any call to the tool."""
    if declared is not None:
        return declared
    if arguments is not None and (by_arguments := _by_its_arguments(name, arguments)) is not None:
        return by_arguments
    return not (names.sounds_like_a_look_up(name) or names.is_a_scratchpad(name) or names.is_an_answer(name))


def depends_on_its_command(name: str) -> bool:
    return names.is_a_shell(name) or names.is_for_sql(name)


def command_of(arguments: Json) -> Any:
    """Of a shell tool: text, or a list of words or of commands."""
    return next((arguments[field] for field in _COMMAND_FIELDS if arguments.get(field)), None)


def holds_an_amount(arguments: Json) -> bool:
    """Which tells a transfer of money from that of a conversation."""
    return any("amount" in name.lower() or _AN_AMOUNT.fullmatch(str(value)) for name, value in _fields(arguments))


def _fields(arguments: Json) -> list[tuple[str, object]]:
    """With those of the objects in it."""
    inner = (field for value in arguments.values() if isinstance(value, dict) for field in value.items())
    return [*arguments.items(), *inner]


def _by_its_arguments(name: str, arguments: Json) -> bool | None:
    """None where they do not tell."""
    if names.is_a_shell(name):
        command = command_of(arguments)
        if not all(isinstance(word, str) for word in listed(command)):
            return True
        commands = listed(command) if "commands" in arguments else [command]
        return not all(map(shell.only_reads, commands))
    if names.is_for_sql(name) or ("sql" in arguments and not names.names_a_change(name)):
        texts = (each for value in arguments.values() for each in listed(value) if isinstance(each, str))
        if statements := [each for each in texts if sql.is_sql(each) or each == arguments.get("sql")]:
            return not all(map(sql.only_reads, statements))
    if names.is_a_handoff(name):
        return "human" in names.words_of(name) or holds_an_amount(arguments)
    if name == "update_plan":  # a coding agent's is a list of steps, and a customer's is not
        return not isinstance(arguments.get("plan"), list)
    if names.is_an_editor(name) and arguments.get("command") == "view":
        return False
    methods = {str(value).upper() for field, value in _fields(arguments) if field.lower().endswith("method")}
    if not methods.isdisjoint(_WRITING_METHODS):
        return True
    return False if methods == {"GET"} and names.is_for_http(name) else None
