"""The strategies that add a tool beside the others, and so can be applied to anyone's agent."""

from evalkit.rewriting import batch, lists

TECHNIQUES, STRATEGIES = (*batch.TECHNIQUES, *lists.TECHNIQUES), (*batch.STRATEGIES, *lists.STRATEGIES)
