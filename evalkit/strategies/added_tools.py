"""The strategies that add a tool beside the others, and so can be applied to anyone's agent."""

from evalkit.rewriting.batch import Batch, batch_definition
from evalkit.rewriting.lists import LIST_DESCRIPTION, Lists
from evalkit.strategies.base import Strategy

TECHNIQUES = (Batch, Lists)
STRATEGIES = (
    Strategy.model_validate({"name": "batch", Batch.key: batch_definition(object_arguments=False)}),
    Strategy.model_validate({"name": "batch-object", Batch.key: batch_definition(object_arguments=True)}),
    Strategy.model_validate({"name": "list", Lists.key: {"description": LIST_DESCRIPTION}}),
)
