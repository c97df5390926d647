"""Makes one audit of several."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from evalkit.json_values import Json
from evalkit.store.audit_folder import AuditFolder
from evalkit.store.manifest import AuditManifest, AuditNotes, Margins, stamp

Place = tuple[int, str]  # an audit's position, and a case of its


def merge_audits(parts: Sequence[AuditFolder], into: AuditFolder) -> None:
    """A conversation that two of them hold counts once, as the longer copy."""
    cases, copies = _new_cases(parts)
    into.write_contexts({each["id"]: each for part in parts for each in part.all_contexts()}.values())
    into.replace_trials(_renamed(parts, cases, copies))
    notes = _together([part.manifest().audit for part in parts])
    notes.superseded += len(copies)
    into.write_manifest(AuditManifest(**stamp({}), margins=Margins(), audit=notes))


def _identity(record: Json) -> object:
    traced, first = record["traced"], next(iter(record["turns"]), Json())
    call_id = next((block.get("provider_id") for turn in record["turns"] for block in turn["blocks"]), None)
    name = traced.get("conversation_id") or (traced["source"], traced["conversation"])
    return name, hash(record.get("prompt")), hash(first.get("text")), first.get("sent_at"), call_id


def _new_cases(parts: Sequence[AuditFolder]) -> tuple[dict[Place, str], set[Place]]:
    """Each conversation's case in the whole, and those that are copies."""
    longest: dict[object, tuple[int, Place]] = {}
    identities: dict[Place, object] = {}
    for position, part in enumerate(parts):
        seen = Counter[object]()  # within one audit, two that look alike are two
        for _, record in part.records():
            seen[identity := _identity(record)] += 1
            identities[place := (position, record["case"])] = key = identity, seen[identity]
            if key not in longest or len(record["turns"]) > longest[key][0]:
                longest[key] = len(record["turns"]), place
    kept = [place for place, key in identities.items() if longest[key][1] == place]
    numbers = {place: f"c{number}" for number, place in enumerate(kept, 1)}
    return {place: numbers[longest[key][1]] for place, key in identities.items()}, identities.keys() - numbers.keys()


def _renamed(parts: Sequence[AuditFolder], cases: dict[Place, str], copies: set[Place]) -> Iterator[tuple[str, str]]:
    for position, part in enumerate(parts):
        for trial in part.trials():
            if (position, trial.case) not in copies and trial.traced:
                trial.case, trial.traced.parent = (
                    cases[position, trial.case],
                    cases.get((position, trial.traced.parent or "")),
                )
                yield (trial.traced.contexts[0][1] if trial.traced.contexts else ""), trial.to_json()


def _together(all_notes: Sequence[AuditNotes]) -> AuditNotes:
    """Counts are added, and lists joined."""
    whole = AuditNotes(sources=0)
    for notes in all_notes:
        for name, value in notes:
            so_far = getattr(whole, name)
            if isinstance(value, list):
                value = list({json.dumps(each): each for each in (*so_far, *value)}.values())
            elif isinstance(value, dict):
                value = so_far | {
                    key: each or so_far.get(key, False) if isinstance(each, bool) else each + so_far.get(key, 0)
                    for key, each in value.items()
                }
            else:
                value += so_far
            setattr(whole, name, value)
    return whole
