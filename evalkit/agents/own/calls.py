"""Reads the calls, with their results, from the requests of one of an agent's conversations."""

from evalkit.auditing.sightings import Conversation, Sighting
from evalkit.auditing.trials import TrialBuilder
from evalkit.store.planned import PlannedTrial
from evalkit.strategies.answering import BlockReader
from evalkit.trace import Trial


def read_calls(planned: PlannedTrial, conversation: Conversation) -> Trial:
    def reader_of(current: Sighting) -> BlockReader:
        offered = {tool["name"]: tool["description"] for tool in current.tools}
        # With none in the request, the server holds its tools, as in a cache or a stored prompt.
        return BlockReader(planned.strategy, offered or None, strict=planned.model.settings.strict)

    return TrialBuilder(conversation, lambda *_: [], lambda _: frozenset(), reader_of).build()
