"""Carries out an audit: reads every file, joins the conversations, and writes each as a trial."""

import contextlib
import functools
import json
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from evalkit.auditing.examining import Examination, Examiner, Packed
from evalkit.auditing.options import AuditOptions
from evalkit.errors import EvalkitError, StorageError
from evalkit.models.prices import pricer_for_traced
from evalkit.redaction.redactor import Redactor
from evalkit.store.audit_folder import AuditFolder
from evalkit.store.manifest import AuditManifest, AuditNotes, Margins, stamp
from evalkit.traces.format import known_formats
from evalkit.traces.index import RequestIndex
from evalkit.traces.inputs import Inputs
from evalkit.traces.joining import Joiner
from evalkit.traces.listing import Listed, listed
from evalkit.traces.reading import TraceReader, size_of
from evalkit.workers import Workers

_MOST_PROBLEMS = 100
_BYTES_FOR_A_WORKER = 2**22  # below which starting one takes longer than it saves
OnProgress = Callable[[str, int, int], None]  # what is being done, how much of it is, and of how much


class Auditor:
    """`read` writes nothing, so that an audit which finds nothing replaces nothing."""

    def __init__(self, inputs: Inputs, options: AuditOptions, on_progress: OnProgress) -> None:
        self._inputs, self._options, self._on_progress = inputs, options, on_progress
        self._size = sum(map(size_of, inputs.files))
        self._workers = Workers(min(options.workers, self._size // _BYTES_FOR_A_WORKER))
        pricer_for_traced("gpt-4o", "")  # loads the price list once, and not in each forked worker
        self._index, self._redact = RequestIndex(), Redactor()
        self._joiner, self._context = Joiner(self._index), functools.lru_cache(64)(self._index.context)
        tools = [tool.model_dump(exclude_unset=True) for tool in options.tools.values()]
        self._notes = AuditNotes(sources=len(inputs.files), tools=tools)
        self._listed: list[Listed] = []
        self._called = frozenset[str]()

    def close(self) -> None:
        self._workers.close()
        self._index.close()

    def read(self) -> None:
        """Raises EvalkitError if there is nothing to audit."""
        reader, notes = TraceReader(self._inputs, self._index, self._options.format), self._notes
        with _storage_errors():
            reader.read(self._workers, lambda done: self._on_progress("Reading", done, self._size))
            self._joiner.join()
            self._joiner.list_threads()
            self._listed = listed(self._index, self._options.since, passed_over := reader.passed_over)
            (notes.superseded,) = self._index.db.execute("SELECT count(superseded_by) FROM transcripts").fetchone()
        for secret in reader.secrets:
            self._redact.add(secret)
        notes.problems, notes.unread = list(map(self._redact, reader.problems)), reader.unread
        notes.passed_over, notes.seen_twice = dict(passed_over), self._joiner.seen_twice
        notes.files_passed_over = [*map(str, self._inputs.passed_over), *reader.other_files]
        notes.definitions, notes.definition_files = reader.definitions, reader.definition_files
        self._called, notes.priced_as = reader.called, list(filter(None, [self._options.price_as]))
        if not self._listed:
            raise EvalkitError(self._why_there_is_nothing())

    def _why_there_is_nothing(self) -> str:
        notes = self._notes
        if notes.passed_over.keys() & {"earlier conversation", "undated conversation"}:
            return "No conversation is known to be as recent as --since. Give an earlier date, or leave it out."
        if notes.problems:
            return "No request to a model was found." + "".join(f"\nNot read: {each}" for each in notes.problems[:20])
        return f"No request to a model was found. The formats that evalkit reads are {known_formats()}."

    def write(self, path: Path) -> None:
        folder, notes = AuditFolder(path, self._redact), self._notes
        with _storage_errors():
            contexts = self._index.db.execute("SELECT digest, value FROM contexts")
            folder.write_contexts({"id": each[0]} | json.loads(each[1]) for each in contexts)
            folder.replace_lines(self._lines(folder))
        stated = (name for name, each in self._options.tools.items() if each.side_effects is not None)
        notes.stated = sorted(notes.side_effects.keys() & stated)
        folder.write_manifest(AuditManifest(**stamp({}), margins=Margins(), audit=notes))

    def _lines(self, folder: AuditFolder) -> Iterator[bytes]:
        notes, unmatched = self._notes, dict(self._options.outcomes)
        for number, done in enumerate(self._examinations(folder), 1):
            self._on_progress("Auditing", number, len(self._listed))
            notes.cut, notes.unread = notes.cut + done.was_cut, notes.unread + bool(done.problem)
            notes.side_effects |= {
                name: has or notes.side_effects.get(name, False) for name, has in done.side_effects.items()
            }
            unmatched.pop(done.outcome_name or "", None)
            if done.line:
                yield done.line
            elif len(notes.problems) < _MOST_PROBLEMS:
                notes.problems.append(done.problem)
        notes.unmatched_outcomes = list(unmatched)

    def _examinations(self, folder: AuditFolder) -> Iterator[Examination]:
        index, options = self._index, self._options
        examiner = Examiner(options.tools, self._notes.definitions, options.outcomes, self._called, options.price_as)

        def packed(each: Listed) -> Packed:
            if not each.is_a_transcript:  # its requests, and its tools' spans, are looked up one by one
                return Packed(each)
            names = ("", *each.contexts, *each.neighbours)
            return Packed(
                each, index.blob(each.key), {n: self._context(n) for n in names}, {n: folder.mask_for(n) for n in names}
            )

        for job, done in self._workers.map(examiner, map(packed, self._listed), lambda job: len(job.blob) or None):
            if job.blob:
                yield done or examiner(job)
            else:
                conversation = self._joiner.conversation_from(job.listed.key)
                yield examiner.examine(conversation, job.listed, self._context, folder.mask_for, index.tool_runs)


@contextlib.contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorname", "SQLITE_FULL").startswith(
            ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
        ):
            raise StorageError(
                f"The audit's temporary file could not be written ({error}). Set TMPDIR to a folder with room."
            ) from None
        raise
