"""One trial before it has run, and what about it the user controls."""

import datetime as dt
import hashlib
import json
from dataclasses import dataclass
from typing import Any

from evalkit.cases.model import Case
from evalkit.messages import Message, Request
from evalkit.providers.models import Model
from evalkit.strategies.base import Strategy
from evalkit.trace import Json, Origin, Trial, TrialKey


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def case_digest(case: Case) -> str:
    """Tags and groups only arrange the report, so they are not part of what a case is."""
    content = case.model_dump(exclude_defaults=True, exclude={"tools", "tags", "group"})
    return digest([content, [tool.digest for tool in case.tools]])


@dataclass(frozen=True)
class PlannedTrial:
    case: Case
    model: Model
    strategy: Strategy
    repeat: int

    @property
    def key(self) -> TrialKey:
        return self.case.id, self.model.label, self.strategy.name, self.repeat

    def new_trial(self, origin: Origin) -> Trial:
        case = self.case
        origin = "simulated" if self.model.simulated else origin
        today = dt.datetime.now(dt.UTC).date().isoformat()
        return Trial(*self.key, self.model.provider, origin, case.prompt, case.tags, case.group, date=today)

    def first_request(self) -> Json:
        model, strategy, settings = self.model, self.strategy, self.model.settings
        request = Request(
            model=model.name,
            system="\n\n".join(text for text in (self.case.system, strategy.system) if text),
            messages=[Message.said("user", self.case.prompt)],
            tools=strategy.offers(self.case.tools),
            serial=strategy.serial,
            stream=settings.stream,
            max_output_tokens=settings.max_output_tokens,
            temperature=settings.temperature,
            reasoning_effort=settings.reasoning_effort,
            compatible_host=model.compatible_host,
        )
        return _merged(model.codec.write_request(request), settings.extra_body)

    def inputs(self) -> Json:
        """What a recording depends on. Expectations are not in it, so they can be corrected for free."""
        case = self.case
        declared = {tool.name for tool in case.tools if tool.answers_from_steps}
        answers = {"tool", "returns", "error", "latency_ms"}
        return {
            "model": f"{self.model.provider}:{self.model.name}",
            "prompt": case.prompt,
            "system": case.system or "",
            "now": case.clock.isoformat(),
            "reminders": [dict(reminder) for reminder in case.reminders],
            "tools": [tool.stored for tool in case.tools],
            "returns": [
                answer
                for step in case.steps or ()
                if step.tool in declared and len(answer := step.model_dump(include=answers, exclude_none=True)) > 1
            ],
            "strategy": self.strategy.model_dump(exclude={"name"}),
            "settings": dict(self.model.settings),
        }


def _merged(body: Json, extra: Json) -> Json:
    nested = {
        key: _merged(body[key], value)
        for key, value in extra.items()
        if isinstance(value, dict) and isinstance(body.get(key), dict)
    }
    return body | extra | nested
