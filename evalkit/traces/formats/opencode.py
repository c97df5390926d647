"""What `opencode export` writes: messages, each with its parts."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json, first
from evalkit.traces.format import CodingAgent, Entry, Format, Found
from evalkit.traces.observed import Returned
from evalkit.traces.replies import moment, set_tokens, sum_of
from evalkit.traces.sessions import Session


class OpenCode(Format):
    """An export is one session."""

    name, order, is_a_session = "opencode", 4, True
    coding_agent = CodingAgent("AGENTS.md")

    @staticmethod
    def claims(value: Any) -> bool:
        info = value.get("info") if isinstance(value, dict) else None
        return isinstance(info, dict) and str(info.get("id")).startswith("ses_") and "messages" in value

    def read(self, entry: Entry) -> Iterator[Found]:
        session = Session(self.source, entry.value["info"]["id"])
        session.conversation.parent_id = entry.value["info"].get("parentID")
        for message in entry.value["messages"]:
            info, parts = message["info"], message.get("parts") or []
            created = moment((info.get("time") or {}).get("created"))
            if info["role"] == "user":
                for part in (each for each in parts if each["type"] == "text" and not each.get("ignored")):
                    (session.harness_says if part.get("synthetic") else session.user_says)(part["text"], created)
            elif parts or (info.get("tokens") or {}).get("input"):
                session.harness_says("", created)
                _reply(session, info, parts)
            else:
                session.request_fails(str((info.get("error") or {}).get("name") or "It gave no reply."))
        return session.finish()


def _reply(session: Session, info: Json, parts: list[Json]) -> None:
    session.model, session.provider = str(info.get("modelID") or ""), str(info.get("providerID") or "")
    tools = [part for part in parts if part["type"] == "tool"]
    starts = (moment((part["state"].get("time") or {}).get("start")) for part in tools)
    end = max(
        filter(None, starts), default=moment((info.get("time") or {}).get("completed"))
    )  # which includes the tools
    turn = session.model_replies(
        "\n\n".join(part["text"] for part in parts if part["type"] == "text"), end, reply_id=info.get("id")
    )
    tokens = info.get("tokens") or {}
    read, written = ((tokens.get("cache") or {}).get(name) or 0 for name in ("read", "write"))
    sent = sum_of(tokens.get("input"), read, written)
    received = (
        total - sent
        if (total := sum_of(tokens.get("total")))
        else sum_of(tokens.get("output"), tokens.get("reasoning"))
    )
    set_tokens(turn, sent, received, read, written)
    for part in tools:
        state = part["state"]
        key, times = session.model_calls(part["tool"], state.get("input"), part.get("callID")), state.get("time") or {}
        if state.get("status") in ("completed", "error"):
            is_error = state["status"] == "error" or bool((state.get("metadata") or {}).get("exit"))
            session.tool_returns(
                key,
                Returned(
                    first(state, "error", "output"), is_error, moment(times.get("start")), moment(times.get("end"))
                ),
            )
    if info.get("summary") is True:
        session.forget()


FORMAT = OpenCode
