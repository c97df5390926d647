"""Reading and writing files, with errors that a user can act on."""

import contextlib
import functools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from evalkit.errors import EvalkitError, StorageError

LOCK_FILE = ".evalkit.lock"


def read_text(path: Path, *, max_megabytes: int) -> str:
    try:
        if path.stat().st_size > max_megabytes * 2**20:
            raise EvalkitError(f"{path}: larger than the limit of {max_megabytes} MB. Split it into several files.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise EvalkitError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise EvalkitError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step, so that a crash leaves the old one or the new one."""
    draft = path.with_name(f".{path.name}.partial")
    try:
        # A lone surrogate becomes the escape that JSON would have used.
        draft.write_bytes(text.encode(errors="backslashreplace"))
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def refuse_to_replace(inputs: Iterable[object], outputs: Iterable[Path]) -> None:
    """Inputs that are not files, such as a module's name, are passed over."""
    read = [Path(each).stat() for each in inputs if isinstance(each, str | Path) and Path(each).is_file()]
    for output in filter(Path.exists, outputs):
        if any(map(functools.partial(os.path.samestat, output.stat()), read)):
            raise EvalkitError(f"{output} is an input of this command, and is never replaced. Write somewhere else.")


def write_new(path: Path, text: str, *, overwrite: bool, inputs: Iterable[object]) -> None:
    refuse_to_replace(inputs, [path])
    if path.exists() and not overwrite:
        raise EvalkitError(f"{path} exists. Choose another --out, or add --overwrite.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text)


@contextlib.contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Make the folder and hold it against other processes. The system frees the lock if this one is killed."""
    import filelock

    lock = filelock.FileLock(folder.absolute() / LOCK_FILE, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise EvalkitError(f"{folder}: another evalkit process is writing here. Wait, or use another folder.") from None
    except OSError as error:
        raise EvalkitError(f"{folder}: cannot be written ({error.strerror}). Use another folder.") from None
    try:
        yield
    finally:
        lock.release()


def from_here(path: Path) -> Path:
    """As a user would type it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


@contextlib.contextmanager
def writing_a_report(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{folder}: the report could not be written ({error.strerror}). The trials are kept. "
            f"Make room, then run: evalkit report {folder} --out {folder}"
        ) from None
