"""A run's record on disk: run.json, cases.jsonl and trials.jsonl. Everything else in the folder derives from these."""

import datetime as dt
import hashlib
import itertools
import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, Self

from pydantic import ValidationError

from evalkit.cases.history import PastMessage
from evalkit.cases.model import Case, StoredCases
from evalkit.errors import EvalkitError
from evalkit.files import read_text, write_whole
from evalkit.json_values import Json
from evalkit.redaction.redactor import Mask, Redactor
from evalkit.store.manifest import RUN_FORMAT, DatasetName, Manifest
from evalkit.store.migrations import upgraded_manifest, upgraded_tools, upgraded_trial
from evalkit.trial import Trial


class RunFolder:
    """Whatever it writes loses its secrets here."""

    def __init__(self, path: Path, redact: Redactor | None = None) -> None:
        self.path, self.redact = path, redact or Redactor()
        self._masks: dict[str, Mask] = {}  # by the id of a case, or of an audit's context
        self.trials_file = path / "trials.jsonl"

    @classmethod
    def new(cls, out: Path | None) -> Self:
        """The folder named, or a new one under reports/."""
        if out:
            return cls(out)
        stamp, number = dt.datetime.now().strftime("%Y%m%d-%H%M%S"), 1
        while True:
            path = Path("reports", stamp if number == 1 else f"{stamp}-{number}")
            try:
                path.mkdir(parents=True)
            except FileExistsError:
                number += 1
            except OSError as error:
                raise EvalkitError(f"{path}: cannot be written ({error.strerror}). Name a folder with --out.") from None
            else:
                return cls(path)

    @property
    def holds_a_run(self) -> bool:
        return (self.path / "run.json").exists() or self.trials_file.exists()

    @property
    def holds_an_audit(self) -> bool:
        return (self.path / "contexts.jsonl").exists()

    def with_relative_paths(self, datasets: list[DatasetName]) -> list[DatasetName]:
        """Paths are stored from the run's folder, so that a repository can move and no home folder is named."""
        here = self.path.resolve()

        def relative(path: str) -> str:
            return os.path.relpath(path, here) if Path(path).drive == here.drive else path

        return [DatasetName(name=each.name, path=each.path and relative(each.path)) for each in datasets]

    def with_absolute_paths(self, datasets: list[DatasetName]) -> list[DatasetName]:
        return [
            DatasetName(name=each.name, path=each.path and str((self.path / each.path).resolve())) for each in datasets
        ]

    def refuse_to_overwrite(self, names: Iterable[str], advice: str) -> None:
        if taken := [name for name in names if (self.path / name).exists()]:
            raise EvalkitError(f"{self.path} already holds {taken[0]}. Choose another --out, or {advice}.")

    def manifest(self) -> Manifest:
        path = self.path / "run.json"
        if not path.is_file():
            raise EvalkitError(f"{self.path}: this is not a run, as it has no run.json. Name a folder that --out made.")
        try:
            stored = json.loads(read_text(path, max_megabytes=500))
            if stored["format"] > RUN_FORMAT:
                raise EvalkitError(f"{path}: it was written by a newer evalkit. Upgrade evalkit.")
            return Manifest.model_validate(upgraded_manifest(stored))
        except (ValueError, LookupError, TypeError) as error:
            why = "a field is missing or wrong" if isinstance(error, ValidationError | LookupError) else error
            raise EvalkitError(f"{path}: it is damaged ({why}). Restore it from a copy.") from None

    def write_manifest(self, manifest: Manifest) -> None:
        stored = json.loads(self.redact(json.dumps(manifest.model_dump(mode="json"))))
        lines = (
            f" {json.dumps(name)}: {json.dumps(value, indent=None if name == 'cases' else 1)}"
            for name, value in stored.items()
        )
        write_whole(self.path / "run.json", "{\n" + ",\n".join(line.replace("\n", "\n ") for line in lines) + "\n}\n")

    def expect(self, cases: Iterable[Case]) -> None:
        """Before their trials are written."""
        for case in cases:
            if case.id not in self._masks:
                self._masks[case.id] = Mask.of_a_case(self.redact, case.stored_text)

    def write_cases(self, cases: Sequence[Case]) -> None:
        """A line leaves out `tools` where they are those of the line above."""
        self.expect(cases)
        tools = None
        with (self.path / "cases.jsonl").open("w", encoding="utf-8") as file:
            for case in cases:
                mask = self._masks[case.id]
                stored = json.loads(mask.applied_to(json.dumps(case.stored()))) if mask else case.stored()
                if stored["tools"] == tools:
                    del stored["tools"]
                tools = stored.get("tools", tools)
                file.write(json.dumps(stored) + "\n")

    def cases(self) -> Iterator[Case]:
        path, reader = self.path / "cases.jsonl", StoredCases()
        tools: list[Json] = []
        format_ = self.manifest().format
        for number, line in enumerate(read_text(path, max_megabytes=2000).splitlines(), 1):
            try:
                stored = json.loads(line)
                tools = upgraded_tools(stored.setdefault("tools", tools), format_)
                yield reader.read(stored)
            except (ValueError, AttributeError, LookupError, TypeError):
                raise EvalkitError(f"{path}, line {number}: it is damaged. Restore it from a copy.") from None

    def write_contexts(self, contexts: Iterable[Json]) -> None:
        """An audit has these in place of cases: each system text and list of tools, once."""
        with (self.path / "contexts.jsonl").open("w", encoding="utf-8", newline="\n") as file:
            for context in contexts:
                mask = Mask(self.redact)
                file.write(mask(json.dumps(context)) + "\n")
                if mask:
                    self._masks[context["id"]] = mask

    def contexts(self, wanted: Collection[str]) -> dict[str, Json]:
        path = self.path / "contexts.jsonl"
        try:
            with path.open(encoding="utf-8") as file:
                return {each["id"]: each for each in map(json.loads, file) if each["id"] in wanted}
        except (ValueError, LookupError):
            raise EvalkitError(f"{path}: it is damaged. Run the audit again.") from None

    def first_in_a_system_text(self, pattern: re.Pattern[str]) -> str | None:
        with (self.path / "contexts.jsonl").open(encoding="utf-8") as file:
            found = (pattern.search(json.loads(line)["system"]) for line in file if pattern.search(line))
            return next((each[0] for each in found if each), None)

    def system_texts(self) -> Callable[[str], str]:
        """Of an audit, by context. Each is read when asked for, as every conversation may have its own."""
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

    def openings(self) -> dict[str, tuple[str | None, list[PastMessage]]]:
        """Each case's system text and history."""
        return {
            each["id"]: (each.get("system"), list(map(PastMessage.model_validate, each.get("history", ()))))
            for each in self._stored_cases("history", "system")
        }

    def expects_outcomes(self) -> bool:
        """Whether any case checks more than calls."""
        return any(
            part.get(key)
            for each in self._stored_cases(*_OUTCOMES)
            for part in (each, *each.get("then", ()))
            for key in _OUTCOMES
        )

    def _stored_cases(self, *holding: str) -> Iterator[Json]:
        """Those whose line holds one of these keys, without the work of validating them."""
        path = self.path / "cases.jsonl"
        lines = read_text(path, max_megabytes=2000).splitlines() if path.exists() else []
        return (json.loads(line) for line in lines if any(f'"{key}"' in line for key in holding))

    def open_trials(self) -> BinaryIO:
        try:
            return self.trials_file.open("rb")
        except OSError as error:
            raise EvalkitError(f"{self.trials_file}: cannot be read ({error.strerror}). Restore it.") from None

    def records(self) -> Iterator[tuple[int, Json]]:
        """Each trial's offset in the file, and its JSON. A last line torn by a crash is passed over."""
        offset = 0
        with self.open_trials() as file:
            for number, line in enumerate(file, 1):
                try:
                    record = json.loads(line) if line.strip() else None
                    if record is not None and not (isinstance(record, dict) and record.keys() >= _TRIAL_FIELDS):
                        raise ValueError
                except ValueError:
                    if not line.endswith(b"\n"):
                        return
                    fix = "Delete the line, and run it again with --resume."
                    raise EvalkitError(f"{self.trials_file}, line {number}: it is not a trial. {fix}") from None
                if record:
                    yield offset, upgraded_trial(record)
                offset += len(line)

    def remove_secrets_from(self, derived: Iterable[str]) -> None:
        """Files made from a record whose format let secrets in. The record itself is left as it is."""
        mask = Mask(Redactor(secret for model in self.manifest().models for secret in model.secrets()))
        for path in (*self.path.glob("*.jsonl"), self.path / "run.json"):
            with path.open(encoding="utf-8", errors="replace") as lines:
                for line in lines:
                    mask.note(line)
        for path in (self.path / name for name in derived if mask):
            write_whole(path, mask.applied_to(path.read_bytes().decode()))

    def digest(self, size: int) -> str:
        """Of the first bytes of the trials, which appending to a run leaves as they are."""
        digest = hashlib.sha256()
        with self.open_trials() as file:
            while chunk := file.read(min(size - file.tell(), 2**20)):
                digest.update(chunk)
        return digest.hexdigest()

    def trials(self) -> Iterator[Trial]:
        return (Trial.from_dict(record) for _, record in self.records())

    def trials_at(self, offsets: Iterable[int]) -> Iterator[Trial]:
        """One at a time, so that a run's transcripts are never all in memory."""
        with self.open_trials() as file:
            for offset in offsets:
                file.seek(offset)
                yield Trial.from_dict(upgraded_trial(json.loads(file.readline())))

    def append_trial(self, file: BinaryIO, trial: Trial) -> None:
        file.write(self._line(trial.case, trial.to_json()).encode())
        file.flush()

    def _line(self, about: str, trial: str) -> str:
        mask = self._masks.get(about)
        return (self.redact if mask is None else mask.copy())(trial) + "\n"

    def replace_trials(self, trials: Iterable[tuple[str, str]]) -> None:
        """Each as JSON, after the id of its case or its context."""
        draft = self.path / ".trials.jsonl.partial"
        try:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(itertools.starmap(self._line, trials))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.trials_file)
        finally:
            draft.unlink(missing_ok=True)


_OUTCOMES = ("answer", "end_state", "judge")
_TRIAL_FIELDS = {"case", "model", "strategy", "repeat", "provider", "origin", "status", "turns", "scores"}
