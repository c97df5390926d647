"""What the folder of a run and that of an audit share: run.json and trials.jsonl. The report derives from these."""

import datetime as dt
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeVar

import msgspec
from pydantic import TypeAdapter, ValidationError
from pydantic_core import SchemaValidator

from evalkit.errors import EvalkitError
from evalkit.files import read_text, write_whole
from evalkit.json_values import Json
from evalkit.redaction.redactor import Mask, Redactor
from evalkit.store.manifest import RUN_FORMAT, Stamp
from evalkit.store.migrations import upgraded_manifest, upgraded_trial
from evalkit.trial import Trial

M = TypeVar("M", bound=Stamp)


class TrialFolder:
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

    def refuse_to_overwrite(self, names: Iterable[str], advice: str) -> None:
        if taken := [name for name in names if (self.path / name).exists()]:
            raise EvalkitError(f"{self.path} already holds {taken[0]}. Choose another --out, or {advice}.")

    def _manifest(self, kind: type[M]) -> M:
        path = self.path / "run.json"
        if not path.is_file():
            raise EvalkitError(f"{self.path}: this is not a run, as it has no run.json. Name a folder that --out made.")
        try:
            stored = json.loads(read_text(path, max_megabytes=500))
            if stored["format"] > RUN_FORMAT:
                raise EvalkitError(f"{path}: it was written by a newer evalkit. Upgrade evalkit.")
            return kind.model_validate(upgraded_manifest(stored))
        except (ValueError, LookupError, TypeError) as error:
            why = "a field is missing or wrong" if isinstance(error, ValidationError | LookupError) else error
            raise EvalkitError(f"{path}: it is damaged ({why}). Restore it from a copy.") from None

    def write_manifest(self, manifest: Stamp) -> None:
        stored = json.loads(self.redact(json.dumps(manifest.model_dump(mode="json"))))
        lines = (
            f" {json.dumps(name)}: {json.dumps(value, indent=None if name == 'cases' else 1)}"
            for name, value in stored.items()
        )
        write_whole(self.path / "run.json", "{\n" + ",\n".join(line.replace("\n", "\n ") for line in lines) + "\n}\n")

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
                    record = None if line.isspace() else _parsed(line)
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

    def remove_secrets_from(self, derived: Iterable[str], known: Iterable[str] = ()) -> None:
        """Files made from a record whose format let secrets in. The record itself is left as it is."""
        mask = Mask(Redactor(known))
        for path in (*self.path.glob("*.jsonl"), self.path / "run.json"):
            with path.open(encoding="utf-8", errors="replace") as lines:
                for line in lines:
                    mask.note(line)
        if mask:
            for path in map(self.path.joinpath, derived):
                write_whole(path, mask.applied_to(path.read_bytes().decode()))

    def digest(self, size: int) -> str:
        """Of the first bytes of the trials, which appending to a run leaves as they are."""
        digest = hashlib.sha256()
        with self.open_trials() as file:
            while chunk := file.read(min(size - file.tell(), 2**20)):
                digest.update(chunk)
        return digest.hexdigest()

    def trials(self) -> Iterator[Trial]:
        return (trial_from(record) for _, record in self.records())

    def trials_at(self, offsets: Iterable[int]) -> Iterator[Trial]:
        """One at a time, so that a run's transcripts are never all in memory."""
        with self.open_trials() as file:
            for offset in offsets:
                file.seek(offset)
                yield trial_from(upgraded_trial(_parsed(file.readline())))

    def append_trial(self, file: BinaryIO, trial: Trial) -> None:
        file.write(f"{self._line(trial.case, trial.to_json())}\n".encode())
        file.flush()

    def mask_for(self, about: str) -> Mask:
        """Of a case, or of an audit's context. Use a copy for each trial."""
        mask = self._masks.get(about)
        return Mask(self.redact) if mask is None else mask

    def _line(self, about: str, trial: str) -> str:
        return self.mask_for(about).copy()(trial)

    def replace_trials(self, trials: Iterable[tuple[str, str]]) -> None:
        """Each as JSON, after the id of its case or its context."""
        self.replace_lines(self._line(*each).encode() for each in trials)

    def replace_lines(self, masked: Iterable[bytes]) -> None:
        draft = self.path / ".trials.jsonl.partial"
        try:
            with draft.open("wb") as file:
                for line in masked:
                    file.writelines((line, b"\n"))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.trials_file)
        finally:
            draft.unlink(missing_ok=True)


_TRIAL_FIELDS = {"case", "model", "strategy", "repeat", "provider", "origin", "status", "turns", "scores"}


def _parsed(line: bytes) -> Any:
    try:
        return msgspec.json.decode(line)
    except ValueError:  # it is twice as fast, but takes neither NaN nor half a surrogate pair
        return json.loads(line)


def _trusting(schema: Any) -> Any:
    """Takes plain values as they are, since an odd host's id or count must not make a stored trial unreadable."""
    if isinstance(schema, list):
        return list(map(_trusting, schema))
    if not isinstance(schema, dict):
        return schema
    is_plain = schema.get("type") in ("str", "int", "float", "bool", "literal", "dict")
    return {"type": "any"} if is_plain else {name: _trusting(each) for name, each in schema.items()}


trial_from: Callable[[Json], Trial] = SchemaValidator(_trusting(TypeAdapter(Trial).core_schema)).validate_python
