"""Reads all the files of an audit into the index, and says what could not be read."""

import functools
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from evalkit.json_values import Json
from evalkit.text import count, listing
from evalkit.traces import conventions
from evalkit.traces.file_reading import MOST_SECRETS_EVERYWHERE, FileNotes, FileReader, surprises_as_unreadable
from evalkit.traces.format import Format, known_formats
from evalkit.traces.index import RequestIndex
from evalkit.traces.inputs import Inputs
from evalkit.traces.observed import Unreadable
from evalkit.traces.rows import Row, RowMaker
from evalkit.traces.span_reading import held_back
from evalkit.workers import Workers

_LARGEST_FOR_A_WORKER = 2**25  # bytes. A worker holds all of a file's rows, and this process only one
NumberedFile = tuple[int, Path]


class TraceReader:
    """`only` is the format that the user named."""

    def __init__(self, inputs: Inputs, index: RequestIndex, only: type[Format] | None) -> None:
        self._inputs, self._index, self._only = inputs, index, only
        self._files: list[FileNotes] = []
        self.problems: list[str] = []
        self.unread = 0
        self.other_files: list[str] = []  # that lay among sessions

    def read(self, workers: Workers, on_bytes: Callable[[int], None]) -> None:
        done, read_whole = 0, functools.partial(_rows_of, self._only)
        for (number, path), found in workers.map(read_whole, enumerate(self._inputs.files), _size_for_a_worker):
            if found:
                for row in found[0]:
                    self._index.add(row)
                self._files.append(found[1])
            else:
                reader = FileReader(path, number, self._only, self._index.add)
                self._files.append(reader.read(lambda size, done=done: on_bytes(done + size)))  # type: ignore[misc]
            on_bytes(done := done + size_of(path))
        self._read_what_was_held_back()
        self._list_problems()

    def _read_what_was_held_back(self) -> None:
        numbers = {notes.source: number for number, notes in enumerate(self._files)}
        for source, place, span, records in held_back(self._index):
            try:
                with surprises_as_unreadable():
                    current = conventions.read_request(span, records, source)
                    self._index.add(RowMaker(numbers[source]).request(current))
            except Unreadable as cause:
                self._files[numbers[source]].note(place, cause)

    def _list_problems(self) -> None:
        unknown, has_sessions = [], any(notes.is_a_session for notes in self._files)
        for notes in self._files:
            may_be_another_file = has_sessions and not (notes.is_recognized or notes.shows_traffic)
            if may_be_another_file and self._is_incidental(Path(notes.source)):
                self.other_files.append(notes.source)
            elif notes.is_of_an_unknown_form:
                unknown.append(notes.source)
            else:
                self.problems += notes.problems
                self.unread += notes.unread
                if (more := notes.unread - len(notes.problems)) > 0:
                    self.problems.append(f"{notes.source}: {more:,} more entries cannot be read.")
        if unknown:
            what = f"is not in the format {self._only.name}" if self._only else "is in no format that evalkit reads"
            which = (
                listing(unknown, most=3)
                if len(unknown) == 1
                else f"Each of {count(len(unknown), 'file')} ({listing(unknown, most=3)})"
            )
            self.problems.insert(0, f"{which} {what}. The formats are {known_formats()}.")
        self.problems += [f"{path}: it holds no traces." for path in self._inputs.empty_folders]
        self.unread += len(unknown) + len(self._inputs.empty_folders)

    def _is_incidental(self, path: Path) -> bool:
        """It was only found in a folder, or it is an empty session."""
        return path.is_file() and (path not in self._inputs.named or not size_of(path))

    @property
    def passed_over(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for notes in self._files:
            total.update(notes.passed_over)
        return total

    @property
    def definition_files(self) -> list[str]:
        return [notes.source for notes in self._files if notes.definitions]

    @property
    def definitions(self) -> list[Json]:
        listed = [each for notes in self._files for each in notes.definitions]
        in_spans = {name: each for notes in self._files for name, each in notes.definitions_in_spans.items()}
        names = {each["name"] for each in listed}
        return listed + [each for name, each in in_spans.items() if name not in names]

    @property
    def called(self) -> frozenset[str]:
        return frozenset(name for notes in self._files for name in notes.called)

    @property
    def secrets(self) -> list[str]:
        return list(dict.fromkeys(each for notes in self._files for each in notes.secrets))[:MOST_SECRETS_EVERYWHERE]


def size_of(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _size_for_a_worker(file: NumberedFile) -> int | None:
    size = size_of(file[1]) * (10 if file[1].suffix == ".gz" else 1)
    return size if 0 < size <= _LARGEST_FOR_A_WORKER else None


def _rows_of(only: type[Format] | None, file: NumberedFile) -> tuple[list[Row], FileNotes]:
    rows: list[Row] = []
    return rows, FileReader(file[1], file[0], only, rows.append).read()
