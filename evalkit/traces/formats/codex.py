"""Codex CLI's rollouts. A request has no id there: it is a change in the running count of tokens."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from evalkit.billing import Billing
from evalkit.json_values import Json, first, structured_if_it_is
from evalkit.messages import plain_text
from evalkit.traces.format import CodingAgent, Entry, Format, Found
from evalkit.traces.observed import Returned
from evalkit.traces.replies import moment, read_usage
from evalkit.traces.sessions import Session

_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_HEADER = re.compile(
    r"\A(?:(?:Command|Chunk ID|Wall time|Process|Exit code|Original token count|Total output lines)\b.*\n)+"
)
_VARIES = re.compile(r"^(?:Chunk ID|Wall time).*\n", re.MULTILINE)  # between two reads of the same thing
_FAILED = re.compile(r"(?:exited with code|Exit code:) -?[1-9]")
_FAILURE = re.compile(r"[\w ]{0,40}\bfailed\b(?::| to | in | for )|aborted|exec command rejected|execution error")
_COPYING_S = 2  # a fork writes all its parent's lines at once


@dataclass
class _Line:
    kind: str  # user, harness, model, output, count, compaction or context
    payload: Json
    at: float | None


class Codex(Format):
    """A file is one session."""

    name, order, is_a_session = "codex", 2, True
    coding_agent = CodingAgent("AGENTS.md", " Or lower tool_output_token_limit in config.toml.")

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._meta: Json = {}
        self._lines: list[_Line] = []
        self._total: Any = None
        self._copied_until: float | None = None  # while a fork's lines are its parent's
        self._has_turn_ids = False

    @staticmethod
    def claims(value: Any) -> bool:
        if not isinstance(value, dict):
            return False
        is_the_oldest = value.keys() >= {"id", "timestamp", "instructions"} and len(value) <= 4
        return is_the_oldest or (
            value.get("type") in ("session_meta", "response_item", "turn_context") and "payload" in value
        )

    def read(self, entry: Entry) -> Iterable[Found]:
        value = entry.value
        payload, at = value.get("payload", value), moment(value.get("timestamp"))
        kind = payload.get("type")
        if value.get("type") == "session_meta" or (kind is None and "instructions" in value):
            if self._meta.get("forked_from_id") and payload.get("id") != self._meta["id"]:
                self._copied_until = self._copied_until or (at or 0) + _COPYING_S
            self._meta = self._meta or payload
        elif kind == "token_count":
            info = payload.get("info") or {}
            if (total := info.get("total_token_usage")) and total != self._total:
                self._total = total
                self._add("count", info["last_token_usage"], at)
        elif kind == "task_started" and payload.get("turn_id"):
            self._has_turn_ids = True
            if payload["turn_id"] > str(self._meta.get("id")):  # both are UUIDv7, and so sort by time
                self._copied_until = None
        elif what := _what_it_is(value.get("type"), payload):
            self._add(what, payload, at)
        return ()

    def _add(self, kind: str, payload: Json, at: float | None) -> None:
        if self._copied_until and not self._has_turn_ids and at and at > self._copied_until:
            self._copied_until = None
        if self._copied_until is None or kind == "context":
            self._lines.append(_Line(kind, payload, at))

    def finish(self) -> Iterator[Found]:
        meta = self._meta
        session = Session(self.source, meta.get("id"), provider=meta.get("model_provider"))
        session.system = plain_text(first(meta, "base_instructions", "instructions"))
        if isinstance(source := meta.get("source"), dict) and (started_by := source.get("subagent")):
            spawn = started_by.get("thread_spawn") or {} if isinstance(started_by, dict) else {}
            session.conversation.parent_id = first(spawn | meta, "parent_thread_id", "forked_from_id") or "unknown"
        _Requests(session, self._lines).tell()
        return session.finish()


def _what_it_is(envelope: Any, payload: Json) -> str | None:
    kind = str(payload.get("type"))
    if envelope in ("turn_context", "compacted"):
        return "context" if envelope == "turn_context" else "compaction"
    if envelope == "event_msg":  # which otherwise repeats the items
        return "user" if kind == "user_message" else None
    if kind.endswith("_call_output"):
        return "output"
    if kind == "message" and payload.get("role") != "assistant":
        return "harness"
    return "model" if kind in ("message", "reasoning") or kind.endswith("_call") else None


class _Requests:
    """Versions write a request's count before its items, after its calls, or after their outputs."""

    def __init__(self, session: Session, lines: list[_Line]) -> None:
        self._session, self._lines = session, lines
        kinds = [line.kind for line in lines if line.kind in ("count", "model")]
        self._counts_come_first, self._has_counts = kinds[:1] == ["count"], "count" in kinds
        self._typed = {line.payload.get("message") for line in lines if line.kind == "user"}
        self._open: list[_Line] = []  # of one request

    def tell(self) -> None:
        for line in self._lines:
            if line.kind == "count":
                self._count(line)
            elif line.kind == "model":
                if not self._has_counts and any(each.kind == "output" for each in self._open):
                    self._close()
                self._open.append(line)
            elif line.kind == "output" and self._open:
                self._open.append(line)
            else:
                if line.kind == "user" or self._counts_come_first or not self._has_counts:
                    self._close()
                self._hear(line)
        self._close()

    def _count(self, line: _Line) -> None:
        if self._counts_come_first:
            self._close()
        self._open.append(line)
        if not self._counts_come_first:
            self._close()

    def _hear(self, line: _Line) -> None:
        session, payload = self._session, line.payload
        if line.kind == "output":
            session.tool_returns(payload.get("call_id"), _returned(payload.get("output"), line.at))
        elif line.kind == "user":
            session.user_says(plain_text(payload.get("message")), line.at)
        elif line.kind == "context":
            session.model = str(payload.get("model") or session.model)
        elif line.kind == "compaction":
            session.forget()
        elif (text := plain_text(payload.get("content"))) not in self._typed:
            is_the_users = not self._typed and payload.get("role") == "user" and not text.startswith("# AGENTS.md")
            (session.user_says if is_the_users else session.harness_says)(text, line.at)

    def _close(self) -> None:
        lines, self._open, session = self._open, [], self._session
        items = [line for line in lines if line.kind == "model"]
        count = next((line for line in lines if line.kind == "count"), None)
        if not lines:
            return
        if self._has_counts and not count and not any(line.payload["type"] in _CALLS for line in items):
            session.request_fails("It was interrupted.")
            return
        text = "\n\n".join(
            plain_text(line.payload.get("content")) for line in items if line.payload["type"] == "message"
        )
        end = min((line.at for line in (*items[-1:], count) if line and line.at), default=None)
        name = session.conversation.conversation_id
        turn = session.model_replies(text, end, reply_id=name and f"{name} {session.turns}")
        read_usage(turn, count.payload if count else {})
        searches = (each.payload.get("action") or {} for each in items if each.payload["type"] == "web_search_call")
        if number := sum(action.get("type") == "search" for action in searches):
            turn.billing = Billing(web_searches=number)
        for line in lines:
            if line.kind == "output":
                self._hear(line)
            elif (kind := line.payload.get("type")) in _CALLS:
                item = line.payload
                arguments = (
                    {"input": item["input"]} if kind == "custom_tool_call" else first(item, "arguments", "action")
                )
                session.model_calls(item.get("name") or "shell", arguments, item.get("call_id"))


def _returned(output: Any, at: float | None) -> Returned:
    """No flag marks a failure."""
    text = plain_text(output)
    if text.startswith('{"output":') and isinstance(wrapped := structured_if_it_is(text), dict):
        return Returned(wrapped["output"], bool((wrapped.get("metadata") or {}).get("exit_code")), None, at)
    if header := _HEADER.match(text):
        return Returned(_VARIES.sub("", header[0]) + text[header.end() :], bool(_FAILED.search(header[0])), None, at)
    return Returned(text, bool(_FAILURE.match(text)), None, at, text.startswith("aborted"))


FORMAT = Codex
