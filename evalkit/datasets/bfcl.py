"""Converts the parallel categories of the Berkeley Function Calling Leaderboard, keeping its ids and matching rules."""

from pathlib import Path
from typing import Any

import jsonschema
import referencing

from evalkit.datasets.documents import read_json_lines
from evalkit.datasets.loading import MAX_MEGABYTES
from evalkit.errors import EvalkitError
from evalkit.files import read_text
from evalkit.json_values import Json
from evalkit.matching.matchers import ABSENT, example

CREDIT = (
    "Converted from the Berkeley Function Calling Leaderboard (Apache-2.0), written and labelled by its authors "
    "and contributors."
)
_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def convert(questions_path: Path, answers_path: Path) -> tuple[Json, list[str]]:
    """The dataset, and a warning for each schema that had to be widened."""
    questions, answers = (
        read_json_lines(path, read_text(path, max_megabytes=MAX_MEGABYTES)) for path in (questions_path, answers_path)
    )
    for document, fields in ((questions, ("id", "question", "function")), (answers, ("id", "ground_truth"))):
        if not document.value:
            raise EvalkitError(f"{document.path}: it is empty. Give a file of BFCL's, with one case a line.")
        for position, entry in enumerate(document.value):
            if not isinstance(entry, dict) or not entry.keys() >= set(fields):
                raise document.error(
                    [position],
                    f"it lacks {' or '.join(fields)}. Give the questions first, then their possible answers.",
                )
    truth = {str(entry["id"]): entry["ground_truth"] for entry in answers.value}
    cases: list[Json] = []
    warnings: list[str] = []
    for position, question in enumerate(questions.value):
        if str(question["id"]) not in truth:
            raise questions.error(
                [position], f"{answers_path} has no answer for '{question['id']}'. Give the same category's file."
            )
        try:
            cases.append(_case(question, truth[str(question["id"])], warnings))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            problem = f"'{question['id']}' is not a single-turn case of a kind that evalkit converts ({error})."
            raise questions.error([position], problem) from None
    return {"name": questions_path.stem, "description": CREDIT, "cases": cases}, warnings


def _case(question: Json, truth: list[Json], warnings: list[str]) -> Json:
    (messages,) = question["question"]
    (prompt,) = (message["content"] for message in messages if message["role"] != "system")
    tools = {
        function["name"]: {
            "name": function["name"].replace(".", "_"),
            "description": function.get("description", ""),
            "parameters": _schema(function["parameters"]),
        }
        for function in question["function"]
    }
    steps = []
    for name, allowed_by_parameter in (pair for call in truth for pair in call.items()):
        schema, args = tools[name]["parameters"], {}
        for parameter, allowed in allowed_by_parameter.items():
            if parameter in schema.get("required", ()):
                allowed = [value for value in allowed if value != ""] or allowed
            own = schema.get("properties", {}).get(parameter, {})
            args[parameter] = {"$bfcl": [_as_declared(value, own) for value in allowed]}
            if _widen(own, args[parameter]["$bfcl"]):
                warnings.append(
                    f"{question['id']}: the schema of {name}.{parameter} refused its own answer, and was widened."
                )
        steps.append({"tool": tools[name]["name"], "args": args, "exact": True})
    system = "\n\n".join(message["content"] for message in messages if message["role"] == "system")
    case = {"id": question["id"], "prompt": prompt} | ({"system": system} if system else {})
    # Any call is answered, so that a wrong one learns nothing from an error that BFCL would not have given.
    offered = [tool | {"returns": {"ok": True}} for tool in tools.values()]
    return case | {
        "tags": [str(question["id"]).rpartition("_")[0] or "bfcl"],
        "exact_calls": True,
        "tools": offered,
        "steps": steps,
    }


def _schema(schema: Json) -> Json:
    converted = {key: value for key, value in schema.items() if key != "optional"}
    if "type" in schema:
        converted["type"] = _TYPES.get(schema["type"], schema["type"])
    if "properties" in schema:
        converted["properties"] = {name: _schema(each) for name, each in schema["properties"].items()}
    if "items" in schema:
        converted["items"] = _schema(schema["items"])
    return converted


def _as_declared(value: Any, schema: Json) -> Any:
    """BFCL takes the type from the schema: where that says float, 4 and 4.0 both pass."""
    if isinstance(value, list):
        return [_as_declared(item, schema.get("items", {})) for item in value]
    if isinstance(value, dict):
        properties = schema.get("properties", {})
        return {
            key: _as_declared(allowed, {"items": properties.get(key, {"type": "number"})})
            for key, allowed in value.items()
        }
    return float(value) if type(value) is int and schema.get("type") == "number" else value


def _widen(schema: Json, allowed: list[Any]) -> bool:
    """Loosen the constraints that refuse an allowed value. Returns whether there were any."""
    values = [value for option in allowed if (value := example({"$bfcl": [option]})) is not ABSENT]
    validator: Any = jsonschema.Draft202012Validator(schema, registry=referencing.Registry())
    errors = [list(validator.iter_errors(value)) for value in values]
    for error in (error for each in errors for error in each):
        if error.validator == "enum":
            error.schema["enum"] = list({repr(each): each for each in (*error.schema["enum"], error.instance)}.values())
        else:
            error.schema.pop(error.validator, None)
    return any(errors)
