"""One trial before it has run, and what about it the user controls."""

import datetime as dt
from dataclasses import dataclass

from evalkit.cases.model import Case
from evalkit.messages import Message, Request
from evalkit.providers.models import Model
from evalkit.store import asked
from evalkit.strategies.base import Strategy
from evalkit.trace import Json, Origin, Trial, TrialKey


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

    def asked(self) -> Json:
        of_case = asked.question(self.case) | asked.tools_conduct(self.case)
        return asked.of_model(self.model) | of_case | asked.of_strategy(self.strategy)


def _merged(body: Json, extra: Json) -> Json:
    nested = {
        key: _merged(body[key], value)
        for key, value in extra.items()
        if isinstance(value, dict) and isinstance(body.get(key), dict)
    }
    return body | extra | nested
