"""Brings what an earlier release stored up to today's format, in memory. The files are left as they are."""

from evalkit.redaction.urls import public_label
from evalkit.store.manifest import Manifest
from evalkit.trace import Json


def upgraded_manifest(stored: Json) -> Json:
    """Before format 3, a model's label kept a key that stood in its address."""
    for model in stored["models"]:
        model["label"] = public_label(model["label"])
    for name in ("planned", "planned_in_all_shards"):
        if stored.get(name) and stored["models"]:
            stored[name] = {public_label(label): counts for label, counts in stored[name].items()}
    return stored


def may_hold_secrets(manifest: Manifest) -> bool:
    return manifest.format < 3


def upgraded_trial(record: Json) -> Json:
    """A line has no version of its own, since a resume appends to a run. Format 1 is known by its fingerprint."""
    if record["origin"] != "trace":
        record["model"] = public_label(record["model"])
    if record.pop("fingerprint", None) is not None:
        for turn in record["turns"]:
            used_a_cache = turn["cached_tokens"] or turn["cache_write_tokens"]
            turn.setdefault("uncached_cost_usd", None if used_a_cache else turn["cost_usd"])
        if record["scores"]["round_trips"]:
            record["scores"] = {"user_messages": 1, "unjudged": 0} | record["scores"]
        is_known = all(turn["uncached_cost_usd"] is not None for turn in record["turns"])
        record["scores"].setdefault("uncached_cost_usd", record["scores"]["cost_usd"] if is_known else None)
    return record


def upgraded_recording(metadata: Json) -> Json:
    return {"portable_requests": False} | metadata if metadata["format"] == 1 else metadata
