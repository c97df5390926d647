"""tau2-bench's results. The simulated user's own usage and calls are not the agent's."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.protocols.definitions import definitions_in
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.observed import Returned
from evalkit.traces.outcomes import outcome_of
from evalkit.traces.replies import moment, read_usage
from evalkit.traces.sessions import Session


class Tau2(Format):
    """One simulation an entry."""

    name, order, holders = "tau2", 8, ("simulations",)

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and value.keys() >= {"task_id", "termination_reason", "messages"}

    def read(self, entry: Entry) -> Iterator[Found]:
        value, info = entry.value, entry.within.get("info") or {}
        session = Session(self.source, value.get("id"), model=(info.get("agent_info") or {}).get("llm"))
        environment = info.get("environment_info") or {}
        session.system, defined = str(environment.get("policy") or ""), environment.get("tool_defs") or {}
        session.tools = definitions_in(list(defined.values()) if isinstance(defined, dict) else defined)
        if (reward := (value.get("reward_info") or {}).get("reward")) is not None:
            session.conversation.outcome = outcome_of(reward) or "bad"  # a part of the reward is no pass
        for position, message in enumerate(value["messages"]):
            is_the_canned_greeting = position == 0 and message["role"] == "assistant" and not message.get("usage")
            if not is_the_canned_greeting:
                _take(session, message)
        return session.finish()


def _take(session: Session, message: Json) -> None:
    text, at = message.get("content") or "", moment(message.get("timestamp"))
    if message["role"] == "assistant":
        read_usage(session.model_replies(text, at), message.get("usage") or {})
        for call in message.get("tool_calls") or ():
            session.model_calls(call["name"], call.get("arguments"), call.get("id"))
    elif message["role"] == "user" and not message.get("tool_calls"):
        session.user_says(text, at)
    elif message["role"] == "tool":
        for each in message.get("tool_messages") or [message]:
            if each.get("requestor") != "user":
                session.tool_returns(
                    each.get("id"),
                    Returned(each.get("content"), bool(each.get("error")), None, moment(each.get("timestamp"))),
                )


FORMAT = Tau2
