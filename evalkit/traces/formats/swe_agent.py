"""SWE-agent's `.traj` files, which have totals of tokens only."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evalkit.json_values import Json, first, structured_if_it_is
from evalkit.messages import plain_text
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.observed import Returned
from evalkit.traces.replies import set_tokens
from evalkit.traces.sessions import Session
from evalkit.trial import Turn

_OWN_COMMANDS = "create edit find_file goto insert open scroll_down scroll_up search_dir search_file submit".split()


class SweAgent(Format):
    """A trajectory is one task."""

    name, order, is_a_session = "swe-agent", 7, True

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and value.keys() >= {"trajectory", "history", "info"}

    def read(self, entry: Entry) -> Iterator[Found]:
        value = entry.value
        settings = structured_if_it_is(value.get("replay_config")) or {}
        session = Session(
            self.source, Path(self.source).stem, model=((settings.get("agent") or {}).get("model") or {}).get("name")
        )
        stats = value["info"].get("model_stats") or {}
        if stats.get("tokens_sent"):
            session.conversation.total = total = Turn()
            set_tokens(total, stats["tokens_sent"], stats.get("tokens_received"))
        steps, waiting = iter(value["trajectory"]), list[str]()
        for message in (each for each in value["history"] if not each.get("is_demo")):
            text = plain_text(message.get("content"))
            if message["role"] == "system":
                session.system = text
            elif message["role"] == "assistant":
                session.model_replies(text)
                waiting, step = _calls(session, message), next(steps, Json())
                for key in waiting:  # since the last result is not in the history
                    session.tool_returns(key, Returned(step.get("observation"), None))
            elif waiting:
                session.tool_returns(waiting.pop(0), Returned(text, None))
            else:
                (session.harness_says if session.turns else session.user_says)(text)
        return session.finish()


def _calls(session: Session, message: Json) -> list[str]:
    """Older runs have only the action's text."""
    if calls := message.get("tool_calls"):
        return [
            session.model_calls(each["function"]["name"], each["function"]["arguments"], each.get("id"))
            for each in calls
        ]
    if not (action := str(first(message, "action") or "").strip()):
        return []
    name = action.split()[0]
    return [session.model_calls(name if name in _OWN_COMMANDS else "bash", {"command": action})]


FORMAT = SweAgent
