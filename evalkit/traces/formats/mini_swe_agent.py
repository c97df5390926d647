"""mini-swe-agent's trajectories, in which a call is a fence of bash in the text, and its result a user's message."""

import re
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.messages import plain_text
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.observed import Returned
from evalkit.traces.replies import moment, read_usage
from evalkit.traces.sessions import Session

_FENCE = re.compile(r"```(?:bash|mswea_bash_command)\s*\n(.*?)\n```", re.DOTALL)
_FAILED = re.compile(r'\s*(<exception>|<returncode>-?[1-9]|\{\s*"returncode": -?[1-9])')


class MiniSweAgent(Format):
    """A trajectory is one task."""

    name, order, is_a_session = "mini-swe-agent", 6, True

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and str(value.get("trajectory_format")).startswith("mini-swe-agent")

    def read(self, entry: Entry) -> Iterator[Found]:
        model = ((entry.value.get("info") or {}).get("config") or {}).get("model") or {}
        session = Session(self.source, entry.value.get("instance_id"), model=model.get("model_name"))
        waiting: list[str] = []
        for message in entry.value["messages"]:
            role, text = message.get("role"), plain_text(message.get("content") or message.get("output"))
            if role == "system":
                session.system = text
            elif role == "assistant" or message.get("object") == "response":
                waiting = _reply(session, message, text)
            elif waiting:
                session.tool_returns(waiting.pop(0), Returned(text, bool(_FAILED.match(text))))
            else:
                (session.harness_says if session.turns else session.user_says)(text)
        return session.finish()


def _reply(session: Session, message: Json, text: str) -> list[str]:
    """Gives its calls. A reply with no fence, or with several, ran nothing."""
    extra = message.get("extra") or {}
    response = extra.get("response") or message
    session.model = str(response.get("model") or session.model)
    read_usage(turn := session.model_replies(text, reply_id=response.get("id")), response.get("usage") or {})
    session.rounds[-1].start = moment(response.get("created") or extra.get("timestamp"))
    fences = _FENCE.findall(turn.text)
    actions = extra.get("actions", [{"command": fences[0].strip()}] if len(fences) == 1 else [])
    return [session.model_calls("bash", {"command": each["command"]}, each.get("tool_call_id")) for each in actions]


FORMAT = MiniSweAgent
