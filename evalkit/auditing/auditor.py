"""Carries out an audit: reads every file, joins the conversations, and writes each as a trial."""

import contextlib
import functools
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from evalkit.auditing.scoring import Assumptions, score_traced
from evalkit.cases.tools import OfferedTool
from evalkit.errors import EvalkitError, StorageError
from evalkit.json_values import Json
from evalkit.models.prices import pricer_for_traced, set_costs
from evalkit.redaction.redactor import Redactor
from evalkit.store.audit_folder import AuditFolder
from evalkit.store.manifest import AuditManifest, AuditNotes, Margins, stamp
from evalkit.traces.index import RequestIndex
from evalkit.traces.inputs import Inputs
from evalkit.traces.joining import Joiner
from evalkit.traces.observed import Unreadable
from evalkit.traces.reading import TraceReader, surprises_as_unreadable
from evalkit.traces.trials import TrialBuilder
from evalkit.trial import Trial, Turn
from evalkit.waste.detector import Examined

_MOST_PROBLEMS = 100
OnProgress = Callable[[str, int, int], None]  # what is being done, how much of it is, and of how much


class Auditor:
    """`read` writes nothing, so that an audit which finds nothing replaces nothing."""

    def __init__(self, inputs: Inputs, tools: Mapping[str, OfferedTool], on_progress: OnProgress) -> None:
        self._inputs, self._on_progress = inputs, on_progress
        self._index, self._redact = RequestIndex(), Redactor()
        self._reader, self._joiner = TraceReader(self._index, self._redact), Joiner(self._index)
        self._assumptions = Assumptions(tools)
        self._context = functools.lru_cache(64)(self._index.context)
        self._notes = AuditNotes(
            sources=len(inputs.files), tools=[tool.model_dump(exclude_unset=True) for tool in tools.values()]
        )
        self._by_source: Counter[str] = Counter()

    def close(self) -> None:
        self._index.close()

    def read(self) -> None:
        """Raises EvalkitError if there is nothing to audit."""
        sizes = [path.stat().st_size if path.is_file() else 0 for path in self._inputs.files]
        done, total = 0, sum(sizes)
        with _storage_errors():
            for path, size in zip(self._inputs.files, sizes, strict=True):
                self._reader.read(path, lambda read, done=done: self._on_progress("Reading", done + read, total))  # type: ignore[misc]
                done += size
            self._reader.finish()
            self._joiner.join()
        notes = self._notes
        notes.problems = self._reader.problems + [f"{path}: it holds no traces." for path in self._inputs.empty_folders]
        notes.unread = self._reader.unread.total() + len(self._inputs.empty_folders)
        notes.passed_over = dict(self._reader.passed_over)
        notes.files_passed_over = list(map(str, self._inputs.passed_over))
        notes.seen_twice, notes.superseded = self._joiner.seen_twice, self._joiner.superseded
        notes.definitions = [each for tools in self._reader.definitions.values() for each in tools]
        notes.definition_files = list(map(str, self._reader.definitions))
        if not self._joiner.count():
            problems = "".join(f"\nNot read: {each}" for each in notes.problems[:20])
            raise EvalkitError(
                "No request to a model was found. evalkit reads OpenTelemetry traces, message logs, HAR files, "
                f"vcrpy cassettes, and logs of requests and responses.{problems}"
            )

    def write(self, path: Path) -> None:
        folder = AuditFolder(path, self._redact)
        with _storage_errors():
            contexts = self._index.db.execute("SELECT digest, value FROM contexts")
            folder.write_contexts({"id": each[0]} | json.loads(each[1]) for each in contexts)
            folder.replace_trials(self._lines())
        self._notes.side_effects = self._assumptions.side_effects
        self._notes.stated = sorted(self._assumptions.stated.keys() & self._notes.side_effects.keys())
        folder.write_manifest(AuditManifest(**stamp({}), margins=Margins(), audit=self._notes))

    def _lines(self) -> Iterator[tuple[str, str]]:
        total = self._joiner.count()
        for number, conversation in enumerate(self._joiner.conversations(), 1):
            builder = TrialBuilder(conversation, self._index.tool_runs, self._tool_names)
            try:
                with surprises_as_unreadable():
                    trial = builder.build()
                    trial.case = f"c{number}"
                self._score(trial, builder)
                line = trial.to_json()
            except (Unreadable, RecursionError) as cause:
                self._notes.unread += 1
                if len(self._notes.problems) < _MOST_PROBLEMS:
                    self._notes.problems.append(f"{conversation.source}, one conversation: {cause}.")
                continue
            self._on_progress("Auditing", number, total)
            yield (trial.traced.contexts[0][1] if trial.traced and trial.turns else ""), line

    def _score(self, trial: Trial, builder: TrialBuilder) -> None:
        assert trial.traced is not None
        self._by_source[trial.traced.source] += 1
        trial.traced.conversation = self._by_source[trial.traced.source]
        self._notes.cut += builder.was_cut
        pricers = [
            pricer_for_traced(*each) if turn.input_tokens else None
            for turn, each in zip(trial.turns, builder.served_by, strict=True)
        ]
        for turn, pricer, at in zip(trial.turns, pricers, builder.sent_at, strict=True):
            set_costs(turn, pricer, at)

        def price(number: int, turn: Turn) -> float | None:
            pricer = pricers[number - 1]
            return pricer(turn, builder.sent_at[number - 1]) if pricer else None

        context: Json = self._context(trial.traced.contexts[0][1]) if trial.turns else {}
        score_traced(Examined(trial, self._assumptions.setting(trial, context, self._notes.definitions), price))

    def _tool_names(self, context: str) -> frozenset[str]:
        return frozenset(tool["name"] for tool in self._context(context)["tools"])


@contextlib.contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
            raise StorageError(
                f"The audit's temporary file could not be written ({error}). Set TMPDIR to a folder with room."
            ) from None
        raise
