"""The calls that solve a part of a case, and their order."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from evalkit.cases.fields import Expected, Names, Record, Text


class Step(Record):
    id: Text | None = None
    tool: Text
    args: Annotated[dict[str, Expected], BeforeValidator(lambda value: {} if value is None else value)] = {}
    after: Names = Field(
        [], description="Steps whose results this call needs, so that it must come in a later message."
    )
    returns: Any = Field(None, description='What a declared tool answers. By default {"ok": true}.')
    error: str | None = Field(None, description="The call is expected to fail; a declared tool fails with this text.")
    result: Expected = Field(None, description="Any call to the tool that yields this meets the step.")
    optional: bool = False
    exact: bool = Field(False, description="Refuse arguments that `args` does not list.")
    latency_ms: float | None = Field(None, ge=0)
