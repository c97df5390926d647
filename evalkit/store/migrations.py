"""Brings what an earlier release stored up to today's format, in memory. The files are left as they are."""

import sys
from dataclasses import replace

from evalkit.cases.tools import OfferedTool
from evalkit.effects.names import names_a_change
from evalkit.json_values import Json
from evalkit.planning.planned import PlannedTrial
from evalkit.protocols.failures import AttemptFailed
from evalkit.protocols.stops import stop_of
from evalkit.redaction.urls import public_label
from evalkit.store.manifest import Manifest, Stamp
from evalkit.trial import Trial


def upgraded_manifest(stored: Json) -> Json:
    """Before format 3, a model's label kept a key that stood in its address."""
    if not stored.get("models"):
        return stored
    for model in stored["models"]:
        model["label"] = public_label(model["label"])
    for name in ("planned", "planned_in_all_shards"):
        if stored.get(name):
            stored[name] = {public_label(label): counts for label, counts in stored[name].items()}
    return stored


def may_hold_secrets(manifest: Stamp) -> bool:
    return manifest.format < 3


def unpriced_simulations(manifest: Manifest) -> set[str]:
    """Before format 3 the simulator had no price, and a gate must not miss a bill that was only made up."""
    return {model.label for model in manifest.models if manifest.format < 3 and model.simulated and not model.price}


def upgraded_trial(record: Json) -> Json:
    """A line has no version of its own, since a resume appends to a run. Format 1 is known by its fingerprint."""
    if record["origin"] != "trace":
        record["model"] = public_label(record["model"])
    if record.get("output") and record["turns"]:  # format 2 kept only an agent's whole output
        record["turns"][-1].setdefault("printed", record["output"])
    for each in (record.get("traced") or {}).get("opportunities", ()):
        if "further_usd" not in each:  # in format 2, each was one whole turn, and none overlapped
            turn = record["turns"][each["turn"] - 1]
            each["input_tokens"], each["seconds"] = turn["input_tokens"], turn["model_s"]
            each["further_usd"] = each.get("cost_usd")
    if (traced := record.get("traced")) and "profile" not in traced:  # which format 2 did not keep enough to make
        scores = record["scores"]
        seconds = None if scores.get("model_s") is None else scores["model_s"] + (scores.get("tool_s") or 0)
        totals = {name: scores.get(name) for name in ("input_tokens", "output_tokens", "cost_usd")}
        traced["profile"] = [{"part": "unknown", "seconds": seconds} | totals]
    if record.pop("fingerprint", None) is not None:
        for turn in record["turns"]:
            used_a_cache = turn["cached_tokens"] or turn["cache_write_tokens"]
            turn.setdefault("uncached_cost_usd", None if used_a_cache else turn["cost_usd"])
        if record["scores"]["round_trips"]:
            record["scores"] = {"user_messages": 1, "unjudged": 0} | record["scores"]
        is_known = all(turn["uncached_cost_usd"] is not None for turn in record["turns"])
        record["scores"].setdefault("uncached_cost_usd", record["scores"]["cost_usd"] if is_known else None)
    return record


def upgraded_tools(tools: list[Json], format_: int) -> list[Json]:
    """Before format 3, a tool that declared no side effects was stored like one that declared nothing.

    Each keeps the meaning that it had, unless it is a user's own and its name speaks of a change.
    """
    if format_ < 3:
        for tool in tools:
            is_ours = tool.get("kind") in ("builtin", "workflow", "mcp") or tool.get("replaces_a_builtin")
            if is_ours or not names_a_change(tool["name"]):
                tool.setdefault("side_effects", False)
    return tools


def upgraded_recording(metadata: Json) -> Json:
    upgraded_tools(metadata["case"]["tools"], metadata["format"])
    if (agent := metadata.get("agent")) and metadata["format"] < 3:  # only its whole output was kept
        agent.setdefault("printed", [(sys.float_info.max, agent.get("output", ""))])
    defaults = {"portable_requests": metadata["format"] > 1, "twins_by_name": metadata["format"] > 2}
    return defaults | metadata


def as_it_was_offered(planned: PlannedTrial, *, twins_by_name: bool) -> PlannedTrial:
    """Before format 3, `list` took each tool for a look-up unless it said otherwise, and gave it a twin."""
    if twins_by_name:
        return planned
    tools = [OfferedTool(**{"side_effects": False} | tool.stored) for tool in planned.case.tools]
    return replace(planned, case=planned.case.model_copy(update={"tools": tools}))


def comparable(request: Json, *, portable_requests: bool, is_the_first: bool) -> Json:
    """What must still be equal. Format 1 came before schemas were repaired and `strict` was read."""
    if portable_requests:
        return request
    return {name: value for name, value in request.items() if is_the_first and name not in ("tools", "include")}


def end_as_it_would_today(trial: Trial) -> None:
    """Format 1 took any finish reason that it did not know for an answer."""
    try:
        if any(turn.stop != "refused" and stop_of(turn.provider_stop) == "refused" for turn in trial.turns):
            trial.status = "refused"
    except AttemptFailed as failure:
        trial.status, trial.detail = "error", str(failure)
