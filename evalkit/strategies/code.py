"""Code in place of the tools: the model writes Python that calls them, and it runs in a sandbox."""

import importlib.util
from typing import TYPE_CHECKING

from evalkit.cases.signatures import described_fields, function_names, parameter_names, parameters_of, type_text
from evalkit.effects.deciding import has_side_effects
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.messages import ToolOffer
from evalkit.rewriting.calls import CallReader
from evalkit.rewriting.technique import Answer, CallTools, Technique
from evalkit.strategies.base import Strategy
from evalkit.text import as_text
from evalkit.trial import Block, Call, Program

if TYPE_CHECKING:
    from evalkit.tools.sandbox import Outcome, Wanted

RUN_CODE = "run_code"
_LIMITS = {"seconds": 5, "megabytes": 128, "calls": 200, "characters": 20_000, "sleep_s": 60}
_DESCRIPTION = """\
Run Python that calls the functions below. You get back what it prints and the value of its last expression.

The functions are async and take keyword arguments. Use `await` at the top level. Whenever the code waits, all calls \
made so far run together, so await a call before making one that must follow it. `asyncio.gather` waits for several, \
and has no `return_exceptions`. A call that fails raises RuntimeError. Results are plain dicts, lists, strings and \
numbers, and `?` marks a key that may be missing.

The sandbox has no files, network, environment or clock, and keeps no variables between runs. It lacks `del`, `yield`, \
`async with`, `asyncio.TaskGroup`, `asyncio.wait_for`, subclasses of Exception, and methods as values: write \
`key=lambda k: d[k]`, not `key=d.get`. A generator expression is a list, so it must be finite. \
You can import asyncio, collections, datetime, \
decimal, functools, itertools, json, math, re and statistics. A run is limited to {seconds} s, {megabytes} MB, \
{calls} calls and {characters} characters of output."""
_NOT_IN_A_SIGNATURE = {"$ref", "anyOf", "oneOf", "allOf", "if", "patternProperties", "dependentRequired"}
_PARAMETERS = {
    "type": "object",
    "properties": {"code": {"type": "string", "description": "The Python to run"}},
    "required": ["code"],
}


def _definition(name: str, offer: ToolOffer) -> str:
    schema, own = offer.parameters, parameters_of(offer.parameters)
    spelled, required = parameter_names(own), schema.get("required", ())
    parameters = [
        f"{spelled[key]}: {type_text(each, schema)}{'' if key in required else f' = {_default_of(each)}'}"
        for key, each in own.items()
    ]
    lines = [offer.description.strip()]
    lines += [f"{spelled.get(path, path)}: {said}" for path, said in described_fields(schema, schema)]
    if is_odd := bool(schema.keys() & _NOT_IN_A_SIGNATURE) or isinstance(schema.get("additionalProperties"), dict):
        lines.append(f"Its arguments as a JSON Schema: {as_text(schema)}")
    listing = ", ".join(["*", *parameters]) if parameters else "**arguments" if is_odd else ""
    docstring = "\n".join(filter(None, lines)).replace("\n", "\n    ")
    return f'async def {name}({listing}) -> {offer.result_type or "Any"}:\n    """{docstring}"""'


def _default_of(schema: Json | bool) -> str:
    return repr(schema["default"]) if isinstance(schema, dict) and "default" in schema else "..."


class Code(Technique):
    """Offers `run_code`, and runs what it is given."""

    key = "code_tool"
    noun = "the code tool"
    gist = "has the model write Python that calls the tools"
    by_hand = (
        "Offer only this tool. Run its code in a sandbox with no files or network, such as pydantic-monty, with your "
        "tools as async functions that keep their approvals. Answer with what it prints, and its last expression:"
    )
    runs_code = True

    def check_installed(self) -> None:
        if importlib.util.find_spec("pydantic_monty") is None:
            raise EvalkitError(
                "The strategy `code` needs its sandbox. Install evalkit with the `code` extra: "
                'pip install ".[code]" in its checkout, or pip install pydantic-monty.'
            )

    def offer(self, offers: list[ToolOffer]) -> list[ToolOffer]:
        wording, names = self.wording or {}, function_names(offer.name for offer in offers)
        definitions = [_definition(names[offer.name], offer) for offer in offers]
        description = "\n\n".join([wording["description"].format_map(wording["limits"]), *definitions])
        return [ToolOffer(RUN_CODE, description, _PARAMETERS)] if offers else []

    def has_added(self, name: str, description: str) -> bool:
        return name == RUN_CODE

    def describe(self) -> str:
        return f"{RUN_CODE}, through which alone they can be called, as Python functions"

    def calls_in(self, block: Block, reader: CallReader) -> list[Call] | None:
        if self.wording and block.name != RUN_CODE and any(tool.name == block.name for tool in self.tools):
            block.error = f"{block.name} can be called only from the code that you give to {RUN_CODE}."
            return []
        if not (self.wording and reader.resolve(block.name, also=reader.added)[0] in reader.added):
            return None
        if not isinstance((block.arguments or {}).get("code"), str):
            block.error = 'The call holds no code. The valid shape is {"code": "print(1)"}.'
        return []

    async def answer(self, block: Block, calls: list[Call], call_tools: CallTools) -> Answer:
        from evalkit.tools.sandbox import Limits, run_code

        if block.error:
            return Answer(block.error, is_error=True)
        names = function_names(tool.name for tool in self.tools)
        tools = {names[tool.name]: tool for tool in self.tools}

        async def run_together(wanted: list["Wanted"]) -> None:
            wave = [_call(each, tools[each.function], block, len(calls) + n) for n, each in enumerate(wanted, 1)]
            calls.extend(wave)
            await call_tools(wave)
            for each, call in zip(wanted, wave, strict=True):
                each.output, each.error = call.output, call.error

        code, limits = (block.arguments or {})["code"], dict((self.wording or {})["limits"])
        longest = limits.pop("characters")
        outcome = await run_code(code, tools, Limits(**limits), run_together)
        declared = {tool.name: tool.side_effects for tool in self.tools}
        changing = (call for call in calls if has_side_effects(call.name, call.arguments, declared.get(call.name)))
        if outcome.error and (made := [call.brief for call in changing if not call.error]):
            outcome.printed += f"\nThese calls took effect before the error: {', '.join(made)}"
        return Answer.of(Program(block.id, code, _output(outcome, longest), bool(outcome.error), outcome.seconds))


def _call(wanted: "Wanted", tool: ToolOffer, block: Block, number: int) -> Call:
    own = {spelled: name for name, spelled in parameter_names(parameters_of(tool.parameters)).items()}
    arguments = {own.get(name, name): value for name, value in wanted.arguments.items()}
    call = Call(f"{block.id}.{number}", tool.name, arguments, block.provider_id, block.id)
    if wanted.problem:
        call.fail("bad_arguments", wanted.problem)
    return call


def _output(outcome: "Outcome", longest: int) -> str:
    """What went wrong comes last, and is never what gets cut."""

    def cut(text: str) -> str:
        half = longest // 2
        left_out = f"\n[{len(text) - longest:,} characters are left out here]\n"
        return text if len(text) <= longest else text[:half] + left_out + text[-half:]

    value = "" if outcome.value is None else as_text(outcome.value)
    unrun = ", ".join(dict.fromkeys(outcome.never_awaited))
    pieces = (outcome.printed.strip("\n"), value, unrun and f"Never awaited, and so not run: {unrun}", outcome.error)
    return cut("\n".join(filter(None, pieces))) or "The code printed nothing, and its last expression had no value."


TECHNIQUES = (Code,)
STRATEGIES = (Strategy.model_validate({"name": "code", Code.key: {"description": _DESCRIPTION, "limits": _LIMITS}}),)
