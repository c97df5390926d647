"""What a trial was asked. Replaying, resuming and merging all compare these, and expectations are in none of them."""

import hashlib
import json
from typing import Any

from evalkit.cases.model import Case
from evalkit.json_values import Json
from evalkit.models.model import Model
from evalkit.strategies.base import Strategy


def question(case: Case) -> Json:
    """What the model is told, and the world that it starts in. An agent's tools are in its requests."""
    return {
        "prompt": case.prompt,
        "system": case.system or "",
        "now": case.clock.isoformat(),
        "reminders": [dict(reminder) for reminder in case.reminders],
        "tools": [] if case.is_for_an_agent else [tool.for_model for tool in case.tools],
        "history": [past.model_dump(exclude_defaults=True) for past in case.history],
        "then": [part.prompt for part in case.then],
        "if_asked": case.if_asked,
        "max_turns": case.max_turns,
        "state": case.state or {},
    }


def tools_conduct(case: Case) -> Json:
    """How the tools are run, and what the declared ones answer."""
    if case.is_for_an_agent:
        return {"tool flags": [], "returns": []}
    declared = {tool.name for tool in case.tools if tool.answers_from_steps}
    steps = (step for step in case.all_steps if step.tool in declared)
    answers = (step.model_dump(include={"tool", "returns", "error", "latency_ms"}, exclude_none=True) for step in steps)
    flags = [{name: value for name, value in tool.conduct.items() if name not in _NOT_FLAGS} for tool in case.tools]
    return {"tool flags": flags, "returns": [answer for answer in answers if len(answer) > 1]}


_NOT_FLAGS = ("name", "description", "parameters", "strict", "result_type")


def of_model(model: Model) -> Json:
    return {"model": f"{model.provider}:{model.name}", "settings": dict(model.settings), "--agent": model.behind_agent}


def of_strategy(strategy: Strategy) -> Json:
    return {"strategy": strategy.model_dump(exclude={"name"})}


def changed(then: Json, now: Json) -> list[str]:
    return [name for name in then | now if then.get(name) != now.get(name)]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def case_digest(case: Case) -> str:
    """Of what it asks and what it expects. Tags and groups only arrange the report."""
    content = case.model_dump(exclude_defaults=True, exclude={"tools", "tags", "group"})
    return digest([content, [tool.digest for tool in case.tools]])
