"""Harbor's Agent Trajectory Interchange Format."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evalkit.json_values import Json
from evalkit.messages import plain_text
from evalkit.protocols.definitions import definitions_in
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.inputs import start_of
from evalkit.traces.json_stream import MAX_ENTRY_MEGABYTES
from evalkit.traces.observed import Returned
from evalkit.traces.outcomes import outcome_of
from evalkit.traces.replies import moment, set_tokens
from evalkit.traces.sessions import Session
from evalkit.trial import Outcome, Turn

_MAIN = "trajectory.json"


class Atif(Format):
    """A trajectory is one conversation, with the files in which it goes on after a summary."""

    name, order, is_a_session = "atif", 5, True

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and str(value.get("schema_version")).startswith("ATIF-")

    @staticmethod
    def keeps_beside_its_traces(path: Path) -> bool:
        """The agent's own logs there hold the same requests again."""
        return (
            path.parent.name == "agent" and not path.name.startswith("trajectory.") and (path.parent / _MAIN).is_file()
        )

    def read(self, entry: Entry) -> Iterator[Found]:
        path = Path(self.source)
        is_a_helpers = path.name.startswith("trajectory.summarization")
        return self._read(entry.value, _document(path.with_name(_MAIN)).get("session_id") if is_a_helpers else None)

    def _read(self, document: Json, parent_id: str | None) -> Iterator[Found]:
        agent, path = document.get("agent") or {}, Path(self.source)
        name = document.get("trajectory_id") if parent_id else None
        session = Session(self.source, name or document.get("session_id"), model=agent.get("model_name"))
        session.tools, session.conversation.parent_id = definitions_in(agent.get("tool_definitions")), parent_id
        session.conversation.outcome = None if parent_id else _outcome_beside(path)
        if (totals := document.get("final_metrics") or {}).get("total_prompt_tokens"):
            session.conversation.total = total = Turn()
            set_tokens(total, *(totals.get(f"total_{each}_tokens") for each in ("prompt", "completion", "cached")))
        documents = {path.name: document}
        while (following := Path(document.get("continued_trajectory_ref") or path).name) not in documents:
            document = documents[following] = _document(path.with_name(following))
        for each in documents.values():
            for step in each.get("steps") or ():
                if not step.get("is_copied_context"):
                    _take(session, step, each.get("session_id"))
        yield from session.finish()
        for inner in (sub for each in documents.values() for sub in each.get("subagent_trajectories") or ()):
            yield from self._read(inner, session.conversation.conversation_id or "unknown")


def _take(session: Session, step: Json, name: Any) -> None:
    text, at = plain_text(step.get("message")), moment(step.get("timestamp"))
    if step["source"] == "user":
        session.user_says(text, at)
    elif step["source"] != "agent":
        if (step.get("extra") or {}).get("context_management"):
            session.forget()
        elif session.turns or session.system:
            session.harness_says(text, at)
        else:
            session.system = text
    elif step.get("llm_call_count") != 0 or not session.turns:
        session.model, metrics = str(step.get("model_name") or session.model), step.get("metrics") or {}
        identity = hashlib.sha256(json.dumps([name, step], sort_keys=True).encode()).hexdigest()
        turn = session.model_replies(text, at, reply_id=identity)
        written = (metrics.get("extra") or {}).get("cache_creation_input_tokens")
        set_tokens(
            turn, metrics.get("prompt_tokens"), metrics.get("completion_tokens"), metrics.get("cached_tokens"), written
        )
    if step["source"] == "agent":
        _take_calls(session, step)


def _take_calls(session: Session, step: Json) -> None:
    """A result may name no call, and one may cover several."""
    calls = step.get("tool_calls") or ()
    keys = [
        session.model_calls(call["function_name"], call.get("arguments"), call.get("tool_call_id")) for call in calls
    ]
    results = (step.get("observation") or {}).get("results") or ()
    unnamed = [key for key in keys if key not in {each.get("source_call_id") for each in results}]
    for result in results:
        text = plain_text(result.get("content"))
        if key := result.get("source_call_id") or (unnamed.pop(0) if unnamed else None):
            session.tool_returns(key, Returned(text, None))
        else:
            session.harness_says(text)


def _document(path: Path) -> Json:
    """Empty if the file is not there. If it is damaged, that is reported when it is read in its own turn."""
    try:
        return dict(json.loads(start_of(path, MAX_ENTRY_MEGABYTES * 2**20)))
    except (ValueError, TypeError):
        return {}


def _outcome_beside(path: Path) -> Outcome | None:
    trial = path.resolve().parent.parent
    rewards = (_document(trial / "result.json").get("verifier_result") or {}).get("rewards") or {}
    return outcome_of(
        start_of(trial / "verifier" / "reward.txt", 100).decode(errors="replace") or rewards.get("reward")
    )


FORMAT = Atif
