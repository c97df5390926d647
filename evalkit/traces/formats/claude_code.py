"""Claude Code's sessions: a line for each block of a message, in a tree of `uuid` and `parentUuid`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from evalkit.json_values import Json, listed
from evalkit.messages import plain_text
from evalkit.protocols.usage import add_billing
from evalkit.traces.format import CodingAgent, Entry, Format, Found
from evalkit.traces.observed import Returned
from evalkit.traces.replies import moment, set_tokens, sum_of
from evalkit.traces.sessions import Session
from evalkit.trial import Turn

_OTHER_FOLDERS = ("tool-results", "file-history", "shell-snapshots")
_CANCELLED = re.compile(r"(<tool_use_error>)?(The user doesn't want|Sibling tool call errored|Cancelled: parallel)")
_COMMAND = re.compile(r"<command-(name|args)>([^<]*)</")
_MOST_CHARACTERS_A_TOKEN = 10


class _Thread:
    """The main conversation, or a sub-agent's."""

    def __init__(self, source: str, conversation_id: str, parent_id: str | None) -> None:
        self.session = Session(source, conversation_id)
        self.session.conversation.parent_id = parent_id
        self._command = ""  # a slash command, which is the user's message only if the model then answers it

    def hear(self, line: Json, at: float | None) -> None:
        session = self.session
        for block in listed(line["message"]["content"]):
            if isinstance(block, dict) and block.get("type") == "tool_result":
                text, is_error = plain_text(block.get("content")), bool(block.get("is_error"))
                was_cancelled = is_error and bool(_CANCELLED.match(text))
                session.tool_returns(block.get("tool_use_id"), Returned(text, is_error, None, at, was_cancelled))
            elif not (text := plain_text(block)):
                session.harness_says("", at)
            elif line.get("isMeta") or line.get("isCompactSummary") or text.startswith("[Request interrupted"):
                session.harness_says(text, at)
            else:
                self._command = " ".join(each[2] for each in _COMMAND.finditer(text)).strip()
                session.user_says(text, at)

    def reply(self, message: Json, at: float | None, follows: int) -> None:
        """`follows` is the number of turns on its own branch."""
        session, reply_id = self.session, message.get("id")
        if message.get("model") == "<synthetic>":
            return
        if is_new := not session.has_reply(str(reply_id)):
            session.model = str(message.get("model") or session.model)
            session.forget(session.turns - follows)
            if self._command:
                session.user_says(self._command)
            self._command = ""
        blocks = [
            each if isinstance(each, dict) else {"type": "text", "text": each} for each in listed(message["content"])
        ]
        turn = session.model_replies(
            "".join(each["text"] for each in blocks if each["type"] == "text"), at, reply_id=reply_id
        )
        for block in blocks:
            if block["type"] == "tool_use":
                session.model_calls(block["name"], block.get("input"), block.get("id"))
        usage = message.get("usage") or {}
        if is_new or sum_of(usage.get("output_tokens")) > (turn.output_tokens or 0):
            read, written = usage.get("cache_read_input_tokens"), usage.get("cache_creation_input_tokens")
            set_tokens(
                turn, sum_of(usage.get("input_tokens"), read, written), usage.get("output_tokens"), read, written
            )
            add_billing(turn, usage)
        turn.provider_stop = message.get("stop_reason") or turn.provider_stop

    def finish(self) -> Iterator[Found]:
        for current in self.session.rounds:
            current.is_undercounted = current.turn is not None and _has_only_its_first_count(current.turn)
        return self.session.finish()


def _has_only_its_first_count(turn: Turn) -> bool:
    """Some versions log the output tokens of the stream's start, and the true count is lost."""
    if turn.provider_stop or turn.output_tokens is None:
        return False
    return (
        len(turn.text) + sum(len(str(each.arguments)) for each in turn.blocks)
        > _MOST_CHARACTERS_A_TOKEN * turn.output_tokens
    )


class ClaudeCode(Format):
    """A file is one session, with any sub-agents that it copies in."""

    name, order, is_a_session = "claude-code", 1, True
    coding_agent = CodingAgent("CLAUDE.md", " Or lower BASH_MAX_OUTPUT_LENGTH and MAX_MCP_OUTPUT_TOKENS.")

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._threads: dict[tuple[str, str | None], _Thread] = {}
        self._lines: dict[str, tuple[_Thread, int]] = {}  # by uuid, with the turns on its branch so far
        self._seen_in_progress: set[str] = set()

    @staticmethod
    def claims(value: Any) -> bool:
        if not (isinstance(value, dict) and "type" in value):
            return False
        is_a_note = (
            value["type"] in ("queue-operation", "permission-mode", "last-prompt", "mode") and "sessionId" in value
        )
        return (
            is_a_note or value.keys() >= {"uuid", "parentUuid"} or bool(value.keys() & {"leafUuid", "isSnapshotUpdate"})
        )

    @staticmethod
    def keeps_beside_its_traces(path: Path) -> bool:
        return path.name in _OTHER_FOLDERS

    def read(self, entry: Entry) -> Iterable[Found]:
        line = entry.value
        if "uuid" not in line or line["uuid"] in self._lines:  # resuming may write earlier lines again
            return ()
        thread, follows = self._thread_of(line)
        self._take(line, thread, follows)
        self._lines[line["uuid"]] = thread, thread.session.turns if line["type"] == "assistant" else follows
        if line["type"] == "progress" and (data := line.get("data") or {}).get("type") == "agent_progress":
            self._take_a_copy(
                data["message"], self._thread(line.get("sessionId"), data.get("agentId") or line["parentToolUseID"])
            )
        return ()

    def _thread_of(self, line: Json) -> tuple[_Thread, int]:
        parent = self._lines.get(line.get("parentUuid") or line.get("logicalParentUuid") or "")
        if parent and bool(parent[0].session.conversation.parent_id) == bool(line.get("isSidechain")):
            return parent
        thread = self._thread(
            line.get("sessionId"), (line.get("agentId") or line["uuid"]) if line.get("isSidechain") else None
        )
        return thread, thread.session.turns

    def _thread(self, session_id: Any, agent: str | None) -> _Thread:
        session_id = str(session_id or Path(self.source).stem)
        if (session_id, agent) not in self._threads:
            own_id, parent_id = (f"{session_id}/{agent}", session_id) if agent else (session_id, None)
            self._threads[session_id, agent] = _Thread(self.source, own_id, parent_id)
        return self._threads[session_id, agent]

    def _take_a_copy(self, line: Json, thread: _Thread) -> None:
        if line.get("uuid") is None or line["uuid"] not in self._seen_in_progress:
            self._seen_in_progress.add(line.get("uuid") or "")
            self._take(line, thread, thread.session.turns)

    def _take(self, line: Json, thread: _Thread, follows: int) -> None:
        kind, session = line["type"], thread.session
        if kind == "assistant":
            thread.reply(line["message"], moment(line.get("timestamp")), follows)
        elif kind == "user":
            thread.hear(line, moment(line.get("timestamp")))
        elif kind == "system" and line.get("subtype") == "compact_boundary":
            session.forget()
        elif kind == "system" and line.get("subtype") == "api_error":  # of which only the status, as it holds cookies
            session.request_fails(
                f"HTTP {status}" if isinstance(status := (line.get("error") or {}).get("status"), int) else "It failed."
            )

    def finish(self) -> Iterator[Found]:
        for thread in self._threads.values():
            yield from thread.finish()


FORMAT = ClaudeCode
