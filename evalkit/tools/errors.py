"""How a tool says that a call failed. The message goes to the model."""


class ToolFailed(Exception):
    pass


class BadArguments(ToolFailed):
    """The call failed by the model's doing, though its arguments fit the schema."""
