"""The files that an audit is given, and the values in each."""

import codecs
import contextlib
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import msgspec
import yaml

from evalkit.datasets.documents import FastSafeLoader, check_yaml_size, yaml_problem
from evalkit.errors import EvalkitError
from evalkit.traces.format import formats, stands_alone
from evalkit.traces.json_stream import MAX_ENTRY_MEGABYTES, WINDOW, JsonStream, Parsed

MAX_YAML_MEGABYTES = 200
_NEVER_A_TRACE = re.compile(
    r"(licen[cs]e|readme|notice|copying)(\.txt)?|.*\.(md|rst|py|pyc|ipynb|js|ts|sh|toml|html|png|jpg|svg|pdf)",
    re.IGNORECASE,
)
_NO_TEXT_HOLDS, _BINARY_START = re.compile(rb"[\x00-\x08\x10-\x1a]"), 64
_VALUES_A_REPORT, _BUFFER = 64, 2**16
_YAML_START = re.compile(r"^(---|(http_)?interactions:|version:)", re.MULTILINE)


@dataclass
class Inputs:
    """The files to read, and those that were passed over."""

    files: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    empty_folders: list[Path] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)  # and not found in a folder

    @classmethod
    def among(cls, paths: Sequence[Path], out: Path | None) -> "Inputs":
        """A folder stands for the files under it, less hidden ones, documents, code and evalkit's own reports."""
        inputs, by_identity = cls(named=set(paths)), dict[Path, Path]()
        for path in paths:
            found = list(inputs._under(path, out and out.resolve())) if path.is_dir() else [path]
            if not found:
                inputs.empty_folders.append(path)
            for file in found:
                by_identity.setdefault(file.resolve(), file)
        inputs.files = list(by_identity.values())
        return inputs

    def _under(self, folder: Path, out: Path | None) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            if path.name.startswith(".") or path.resolve() == out:
                continue
            if (
                _NEVER_A_TRACE.fullmatch(path.name)
                or (path / "run.json").exists()
                or (path.is_dir() and path.is_symlink())
                or any(each.keeps_beside_its_traces(path) for each in formats())
            ):
                self.passed_over.append(path)
            elif path.is_dir():
                yield from self._under(path, out)
            else:
                yield path


class _Loader(FastSafeLoader):  # type: ignore[misc]
    """Old cassettes have Python's tags. They are read as plain data, and nothing is imported."""


def _as_plain_data(loader: Any, suffix: str, node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return loader.construct_scalar(node)
    return loader.construct_sequence(node) if isinstance(node, yaml.SequenceNode) else loader.construct_mapping(node)


_Loader.add_multi_constructor("tag:yaml.org,2002:python/", _as_plain_data)


class _Unzipped(io.RawIOBase):
    """Ends where the data breaks off, so that what came before is still read."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.is_damaged = gzip.GzipFile(fileobj=file), False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return 0 if self.is_damaged else self._file.readinto1(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self.is_damaged = True
            return 0


class _Resumed(io.RawIOBase):
    """A file, with what was last read of it put back."""

    def __init__(self, read: bytes, file: Any) -> None:
        self._read, self._file = io.BytesIO(read), file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._read.readinto(buffer) or int(self._file.readinto1(buffer))


def _only_a_torn_end(error: UnicodeError) -> tuple[str, int]:
    """A log that is being written may stop inside a character."""
    if isinstance(error, UnicodeDecodeError) and error.reason == "unexpected end of data":
        return "", error.end
    raise error


codecs.register_error("evalkit.torn", _only_a_torn_end)


def _unpacked(raw: Any) -> Any:
    return io.BufferedReader(_Unzipped(raw)) if raw.peek(2).startswith(b"\x1f\x8b") else raw


def start_of(path: Path, size: int) -> bytes:
    """Empty if it cannot be read, or only once."""
    if not path.is_file():
        return b""
    with contextlib.suppress(OSError), path.open("rb") as raw:
        return bytes(_unpacked(raw).read(size))
    return b""


def values_of(path: Path, on_bytes: Callable[[int], None]) -> Iterator[Parsed]:
    """Raises EvalkitError where the rest of the file cannot be read."""
    try:
        with path.open("rb", _BUFFER) as raw:
            data, found = _unpacked(raw), None
            for number, found in enumerate(_values(data, path)):
                if number % _VALUES_A_REPORT == 0:
                    on_bytes(raw.tell() if raw.seekable() else 0)
                yield found
            if data is not raw and data.raw.is_damaged:
                raise EvalkitError(f"{path}: the gzip data is cut short or damaged. Copy it again.")
            if found is None:
                raise EvalkitError(f"{path}: it is empty.")
    except UnicodeDecodeError:
        raise _not_text(path) from None
    except OSError as error:
        raise EvalkitError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None


def _not_text(path: Path) -> EvalkitError:
    return EvalkitError(f"{path}: this is not UTF-8 text. Save it as UTF-8, or unpack it if it is an archive.")


def _values(data: Any, path: Path) -> Iterator[Parsed]:
    start = data.peek(2048)[:2048]
    head = start.decode("utf-8-sig", "ignore").lstrip()
    is_yaml = {".yaml", ".yml"} & set(map(str.lower, path.suffixes)) or _YAML_START.match(head)
    if _NO_TEXT_HOLDS.search(start[:_BINARY_START]):
        yield from _binary(data, path)
    elif is_yaml and not head.startswith(("{", "[")):
        text = _as_text(data)  # which would close the file, were it dropped
        yield Parsed(1, _yaml(text, path))
    else:
        yield from _json(data)


def _as_text(data: Any) -> TextIO:
    return io.TextIOWrapper(data, "utf-8-sig", "evalkit.torn")


def _json(data: Any) -> Iterator[Parsed]:
    """Sound JSON Lines are read three times as fast. From the first line that is not one, the rest is streamed."""
    for number, line in enumerate(iter(lambda: data.readline(WINDOW), b""), 1):
        try:
            value = msgspec.json.decode(line)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict | list):
            yield from JsonStream(_as_text(io.BufferedReader(_Resumed(line, data))), stands_alone, number)
            return
        yield Parsed(number, value)


def _binary(data: BinaryIO, path: Path) -> list[Parsed]:
    content = data.read(MAX_ENTRY_MEGABYTES * 2**20)
    if data.read(1):
        raise EvalkitError(f"{path}: a file that is not text may be {MAX_ENTRY_MEGABYTES} MB. Split it.")
    for each in formats():
        if (values := each.values_in_binary(content)) is not None:
            return [Parsed(1, value, position=number) for number, value in enumerate(values, 1)]
    raise _not_text(path)


def _yaml(file: TextIO, path: Path) -> Any:
    text = file.read(MAX_YAML_MEGABYTES * 2**20)
    if file.read(1):
        raise EvalkitError(f"{path}: YAML may be {MAX_YAML_MEGABYTES} MB. Split it, or save it as JSON.")
    try:
        check_yaml_size(text, path, plain_only=False)
        return yaml.load(text, Loader=_Loader)
    except yaml.YAMLError as error:
        raise yaml_problem(path, error) from None
    except (RecursionError, ValueError) as error:
        raise EvalkitError(f"{path}: it cannot be read ({error}). Export it again.") from None
