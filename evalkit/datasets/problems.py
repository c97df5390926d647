"""Puts a pydantic validation error into one sentence that names the fix."""

from collections.abc import Iterable

from pydantic import BaseModel, ValidationError

from evalkit.errors import suggest
from evalkit.json_values import Location
from evalkit.text import as_text, shorten

_WANTED = {
    "string_type": "text",
    "list_type": "a list",
    "dict_type": "a mapping of names to values",
    "model_type": "a mapping of fields",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "string_pattern_mismatch": "up to 64 letters, digits, '_' and '-'",
}


def first_problem(error: ValidationError, models: Iterable[type[BaseModel]]) -> tuple[Location, str]:
    """The location and the sentence. `models` supply the names to suggest."""
    # A misspelt field also shows as a missing one, and the misspelling is the cause.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    location, kind = problem["loc"], problem["type"]
    if kind == "extra_forbidden":
        known = dict.fromkeys(field.alias or name for model in models for name, field in model.model_fields.items())
        if str(location[-1]) in known:
            return location, "this field belongs at another level. Check its indentation."
        return location, f"unknown field. {suggest(str(location[-1]), known)}"
    if kind == "missing":
        return location, "this field is required. Add it."
    if kind == "value_error":
        return location, str(problem["ctx"]["error"])
    if kind == "too_short":
        return location, "it is empty. Add at least one."
    if location and location[-1] == "format":
        return location, f"format {problem['input']} is not one that this evalkit reads. Upgrade evalkit."
    try:
        found = shorten(as_text(problem["input"]), 60)
    except TypeError:
        found = str(problem["input"])
    wanted = f"it must be {_WANTED[kind]}" if kind in _WANTED else problem["msg"].replace("Input should", "it must")
    return location, f"{wanted}, not {found}."
