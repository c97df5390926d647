"""Gemini CLI's chats: one JSON document, or a message a line with patches between."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from evalkit.json_values import Json, first, listed
from evalkit.messages import plain_text
from evalkit.traces.format import CodingAgent, Entry, Format, Found
from evalkit.traces.observed import Returned
from evalkit.traces.replies import moment, set_tokens
from evalkit.traces.sessions import Session

_FAILED_COMMAND = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)


class GeminiCli(Format):
    """A file is one session."""

    name, order, is_a_session = "gemini-cli", 3, True
    coding_agent = CodingAgent("GEMINI.md")

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._header: Json = {}
        self._messages: dict[Any, Json] = {}  # by id, since a message is written again as it grows

    @staticmethod
    def claims(value: Any) -> bool:
        if not isinstance(value, dict):
            return False
        is_a_message = value.keys() >= {"id", "timestamp", "content"} and value.get("type") in ("user", "gemini")
        return is_a_message or value.keys() >= {"sessionId", "projectHash"}

    @staticmethod
    def needs_its_array(value: Any) -> bool:
        return "sessionId" not in value

    @staticmethod
    def keeps_beside_its_traces(path: Path) -> bool:
        return path.name.startswith(("checkpoint", "logs.json", "tool-outputs")) and (path.parent / "chats").is_dir()

    def read(self, entry: Entry) -> Iterable[Found]:
        value = entry.value.get("$set", entry.value)
        if "sessionId" in value:
            self._header = self._header or value
        for message in value.get("messages") or ([value] if "type" in value else ()):
            self._messages[message.get("id") or len(self._messages)] = message
        return ()

    def finish(self) -> Iterator[Found]:
        name, previous = self._header.get("sessionId"), dict[str, Any]()
        is_a_sub_agent = self._header.get("kind") == "subagent"
        session = Session(self.source, f"{name}/{Path(self.source).stem}" if is_a_sub_agent else name)
        session.conversation.parent_id = name if is_a_sub_agent else None
        for message in self._messages.values():
            kind, at = message.get("type"), moment(message.get("timestamp"))
            if kind == "user" and (text := plain_text(message.get("content"))):
                session.user_says(text, at)
            elif kind == "gemini":
                is_the_rest = previous.get("tokens") and not (previous.get("toolCalls") or message.get("tokens"))
                _reply(session, message, previous if is_the_rest and message.get("toolCalls") else message)
            previous = message if kind == "gemini" else {}
        return session.finish()


def _reply(session: Session, message: Json, first_part: Json) -> None:
    """One reply may be two messages, the second with its calls."""
    session.model = str(message.get("model") or session.model)
    turn = session.model_replies(
        plain_text(message.get("content")), moment(first_part.get("timestamp")), reply_id=first_part.get("id")
    )
    if tokens := message.get("tokens"):
        sent, received = (
            sum(tokens.get(name) or 0 for name in names) for names in (("input", "tool"), ("output", "thoughts"))
        )
        set_tokens(turn, sent, received, tokens.get("cached") or 0)
    for call in message.get("toolCalls") or ():
        key, status = session.model_calls(call["name"], call.get("args"), call.get("id")), call.get("status")
        parts = (each.get("functionResponse") or {} for each in listed(call.get("result")) if isinstance(each, dict))
        if response := next((each["response"] for each in parts if each.get("response")), None):
            value = first(response, "error", "output") if response.keys() & {"error", "output"} else response
            is_error = status in ("error", "cancelled") or (
                call["name"] == "run_shell_command" and bool(_FAILED_COMMAND.search(str(value)))
            )
            session.tool_returns(
                key, Returned(value, is_error, None, moment(call.get("timestamp")), status == "cancelled")
            )


FORMAT = GeminiCli
