"""What was said before a case's prompt."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field, model_validator

from evalkit.cases.fields import Record, Text
from evalkit.cases.tools import TOOL_NAME
from evalkit.json_values import Json
from evalkit.messages import Message, ToolResult, ToolUse
from evalkit.text import as_text


class PastCall(Record):
    """A call in a case's history, with its result."""

    tool: str = Field(pattern=TOOL_NAME)
    args: Json = {}
    returns: Any = Field(None, description='What it answered. By default {"ok": true}.')
    error: Text | None = Field(None, description="It failed with this text.")

    @property
    def output(self) -> Any:
        return self.error or ({"ok": True} if self.returns is None else self.returns)


class PastMessage(Record):
    """One message of a case's history."""

    user: Text | None = None
    assistant: Text | None = None
    calls: list[PastCall] = Field([], description="The assistant's calls in one message, with their results.")

    @model_validator(mode="after")
    def _has_one_speaker(self) -> Self:
        if bool(self.user) == bool(self.assistant or self.calls):
            raise ValueError(
                "a message of the history has `user`, or else `assistant`, `calls` or both. Start each with '-'."
            )
        return self

    @property
    def lines(self) -> list[str]:
        said = [f"User: {self.user}"] if self.user else [f"Assistant: {self.assistant}"] if self.assistant else []
        return said + [f"{call.tool}({as_text(call.args)}) -> {as_text(call.output)}" for call in self.calls]


def as_messages(history: Sequence[PastMessage], *, with_ids: bool) -> list[Message]:
    """Messages of one speaker that follow each other are joined, since some hosts take turns strictly."""
    messages: list[Message] = []
    for number, past in enumerate(history, 1):
        said = Message.said("user" if past.user else "assistant", past.user or past.assistant or "")
        ids = [f"eh{number:04}{n:03}" if with_ids else None for n in range(len(past.calls))]  # nine, for Mistral
        uses = [ToolUse(id_, call.tool, call.args) for id_, call in zip(ids, past.calls, strict=True)]
        if messages and messages[-1].role == said.role and messages[-1].text:
            said = Message.said(said.role, f"{messages.pop().text}\n\n{said.text}".strip())
        messages.append(Message(said.role, (*(said.content if said.text else ()), *uses)))
        if uses:
            results = zip(ids, past.calls, strict=True)
            messages.append(Message("user", tuple(ToolResult(i, c.tool, c.output, bool(c.error)) for i, c in results)))
    return messages
