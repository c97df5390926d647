"""One trial before it has run, and what about it the user controls."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

from evalkit.cases.history import PastMessage, as_messages
from evalkit.cases.model import Case
from evalkit.json_values import Json
from evalkit.messages import Request, ToolOffer
from evalkit.models.model import Model, request_body
from evalkit.planning import asked
from evalkit.strategies.base import Strategy
from evalkit.trial import Origin, Trial, TrialKey


@dataclass(frozen=True)
class PlannedTrial:
    """A case, a model, a strategy and a repeat."""

    case: Case
    model: Model
    strategy: Strategy
    repeat: int

    @property
    def key(self) -> TrialKey:
        return self.case.id, self.model.label, self.strategy.name, self.repeat

    @cached_property
    def offers(self) -> tuple[ToolOffer, ...]:
        return self.strategy.offers(self.case.tools)

    def new_trial(self, origin: Origin) -> Trial:
        case = self.case
        origin = "simulated" if self.model.simulated else origin
        today = dt.datetime.now(dt.UTC).date().isoformat()
        return Trial(*self.key, self.model.provider, origin, case.prompt, case.tags, case.group, date=today)

    def first_request(self) -> Json:
        case, strategy = self.case, self.strategy
        said = [*case.history, PastMessage.model_construct(user=case.prompt)]
        request = Request(
            as_messages(said, with_ids=self.model.codec.id_field is not None),
            system=strategy.system_for(case.system),
            tools=self.offers,
            serial=strategy.serial,
        )
        return request_body(request, self.model)

    def asked(self) -> Json:
        of_case = asked.question(self.case) | asked.tools_conduct(self.case)
        return asked.of_model(self.model) | of_case | asked.of_strategy(self.strategy)
