"""Tools that really compute, on a fixed clock."""

from collections.abc import Callable, Sequence
from typing import Any

from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool
from evalkit.json_values import Json
from evalkit.tools.builtin import calculator, dates, reminders, weather
from evalkit.tools.builtin.world import World
from evalkit.tools.errors import ToolFailed, record_failure
from evalkit.tools.sessions import Session, ToolSource, wait_out
from evalkit.trial import Call

BUILTIN_TOOLS: dict[str, OfferedTool] = {}
_FUNCTIONS: dict[str, Callable[..., Any]] = {}


def _offer(function: Callable[..., Any], description: str, required: Json, optional: Json, **flags: Any) -> None:
    parameters: Json = {"type": "object", "properties": required | optional, "additionalProperties": False}
    if required:
        parameters["required"] = list(required)
    name = function.__name__
    BUILTIN_TOOLS[name] = OfferedTool(
        name=name, description=description, parameters=parameters, kind="builtin", **{"side_effects": False} | flags
    )
    _FUNCTIONS[name] = function


def _text(description: str) -> Json:
    return {"type": "string", "description": description}


_MOMENT = _text("ISO 8601, such as 2024-07-19 or 2024-07-19T16:45")
_CITY = {"city": _text("The city's name")}
_UNIT = {"unit": {"type": "string", "enum": ["celsius", "fahrenheit"], "description": "Celsius if left out"}}

_offer(
    dates.get_current_datetime,
    "Get the current date and time.",
    {},
    {"timezone": _text("An IANA name such as Europe/Paris. The user's own, UTC, if left out")},
)
_offer(
    dates.add_duration,
    "Add a duration to a date. A negative amount subtracts. Business days are Monday to Friday.",
    {"datetime": _MOMENT, "amount": {"type": "integer"}, "unit": {"type": "string", "enum": list(dates.UNITS)}},
    {},
)
_offer(dates.days_between, "Count the days from one date to another.", {"start": _MOMENT, "end": _MOMENT}, {})
_offer(
    calculator.calculate,
    "Evaluate an arithmetic expression.",
    {"expression": _text("Numbers, + - * / ** %, brackets, sqrt, abs, round, min and max")},
    {},
)
_offer(
    reminders.set_reminder,
    "Set one reminder for the user.",
    {"content": _text("What to remind the user of"), "datetime": _MOMENT},
    {},
    side_effects=True,
    parallel_safe=False,
)
_offer(
    reminders.list_reminders,
    "List the user's reminders with their ids and times.",
    {},
    {},
    runs_after=["set_reminder", "cancel_reminder"],
)
_offer(
    reminders.cancel_reminder,
    "Cancel one reminder.",
    {"id": _text("The reminder's id")},
    {},
    side_effects=True,
    parallel_safe=False,
)
_offer(weather.get_weather, "Get the current weather in one city.", _CITY, _UNIT)
_offer(weather.get_forecast, "Get the forecast for one city on one day.", _CITY | {"date": _text("YYYY-MM-DD")}, _UNIT)

_DATED = '{"datetime": str, "weekday": str}'
_REMINDER = '{"id": str, "content": str, "datetime": str}'
_REPORT = '"city": str, "temperature": float, "unit": str, "condition": str'
RESULT_TYPES = {
    "get_current_datetime": _DATED,
    "add_duration": _DATED,
    "days_between": '{"days": int}',
    "calculate": '{"result": float}',
    "set_reminder": _REMINDER,
    "list_reminders": f'{{"reminders": list[{_REMINDER}]}}',
    "cancel_reminder": f'{{"cancelled": {_REMINDER}}}',
    "get_weather": f"{{{_REPORT}}}",
    "get_forecast": f'{{{_REPORT}, "date": str}}',
}


def run_builtin(name: str, arguments: Json, world: World) -> Any:
    return _FUNCTIONS[name](world, **arguments)


def builtin_latency_s(name: str, arguments: Json) -> float:
    return weather.latency_s(arguments["city"]) if name in ("get_weather", "get_forecast") else 0.0


class BuiltinTools(ToolSource):
    """Gives each trial a world of its own."""

    async def open(self, case: Case) -> Session:
        return _BuiltinSession(World.of(case))

    def result_type(self, tool: OfferedTool, steps: Sequence[Step]) -> str:
        return RESULT_TYPES[tool.name]


class _BuiltinSession(Session):
    def __init__(self, world: World) -> None:
        self._world = world

    async def call(self, tool: OfferedTool, call: Call, part: int) -> float:
        seconds = await wait_out(builtin_latency_s(tool.name, call.arguments or {}), tool, call)
        try:
            call.output = run_builtin(tool.name, call.arguments or {}, self._world)
        except ToolFailed as error:
            record_failure(call, error)
        return seconds
