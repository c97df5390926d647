"""The strategies that offer only the case's own tools."""

from evalkit.strategies.base import Strategy

STRATEGIES = (
    Strategy(name="native"),
    Strategy(name="serial", serial=True),
    Strategy(name="cache", cache=True),
    Strategy(
        name="nudge",
        system="When several tool calls do not depend on each other's results, make them together in one message.",
    ),
)
