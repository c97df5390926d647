"""An audit's folder. Beside its conversations, it keeps each system text and list of tools once."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache

from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.redaction.redactor import Mask
from evalkit.store.folder import TrialFolder
from evalkit.store.manifest import AuditManifest

AUDIT_REPORT_FILES = (
    *(f"{name}.csv" for name in ("turns", "calls", "summary", "findings", "trials", "opportunities", "profile")),
    *("report.md", "report.html"),
)
AUDIT_FILES = (*AUDIT_REPORT_FILES, "run.json", "trials.jsonl", "contexts.jsonl")


class AuditFolder(TrialFolder):
    """The record is run.json, contexts.jsonl and trials.jsonl."""

    def manifest(self) -> AuditManifest:
        return self._manifest(AuditManifest)

    def write_contexts(self, contexts: Iterable[Json]) -> None:
        with (self.path / "contexts.jsonl").open("w", encoding="utf-8", newline="\n") as file:
            for context in contexts:
                mask = Mask(self.redact)
                file.write(mask(json.dumps(context)) + "\n")
                if mask:
                    self._masks[context["id"]] = mask

    def all_contexts(self) -> Iterator[Json]:
        path = self.path / "contexts.jsonl"
        try:
            with path.open(encoding="utf-8") as file:
                yield from ({"id": each["id"]} | each for each in map(json.loads, file))
        except (ValueError, LookupError):
            raise EvalkitError(f"{path}: it is damaged. Run the audit again.") from None

    def contexts(self, wanted: Collection[str]) -> dict[str, Json]:
        return {each["id"]: each for each in self.all_contexts() if each["id"] in wanted}

    def first_in_a_system_text(self, pattern: re.Pattern[str]) -> str | None:
        with (self.path / "contexts.jsonl").open(encoding="utf-8") as file:
            found = (pattern.search(json.loads(line)["system"]) for line in file if pattern.search(line))
            return next((each[0] for each in found if each), None)

    def system_texts(self) -> Callable[[str], str]:
        """By context. Each is read when asked for, as every conversation may have its own."""
        path, offsets, offset = self.path / "contexts.jsonl", {}, 0
        with path.open("rb") as file:
            for line in file:
                offsets[line.partition(b",")[0]], offset = offset, offset + len(line)

        @lru_cache(64)
        def system_of(context: str) -> str:
            try:
                with path.open("rb") as file:
                    file.seek(offsets[json.dumps({"id": context})[:-1].encode()])
                    return str(json.loads(file.readline())["system"])
            except (ValueError, LookupError):
                raise EvalkitError(f"{path}: it is damaged. Run the audit again.") from None

        return system_of
