"""Files as text, in and out."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tela_cli.domain import limits
from tela_cli.domain.errors import BadInput, StorageError
from tela_cli.threads import in_parallel

STDIN = "-"
TEMPORARY = ".tela-tmp"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def display_name(path: Path) -> str:
    return "stdin" if str(path) == STDIN else str(path)


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Say where bad input was found."""
    try:
        yield
    except BadInput as error:
        raise error.at(place) from None


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    with blaming(display_name(path)):
        data = _read_bytes(path)
        # Model output can look messier than a wrong decoding, so our order decides and not the library's ranking.
        matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
        decoded = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if decoded is None or "\0" in str(decoded)[:1000] or data.startswith(b"PK\x03\x04"):
            raise BadInput("this is not text in UTF-8, UTF-16 or Windows-1252", "Save it as CSV or JSON, in UTF-8.")
        return str(decoded).replace("\r\n", "\n").replace("\r", "\n")


def _read_bytes(path: Path) -> bytes:
    try:
        if str(path) == STDIN:
            if sys.stdin is None or sys.stdin.isatty():
                raise BadInput("nothing is piped in", "Pipe a file in, or name one.")
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        elif path.stat().st_size > limits.FILE_BYTES:
            raise limits.PastLimit(limits.FILE)
        else:
            with path.open("rb") as file:
                data = file.read(-1 if path.is_file() else limits.FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}", "Check the path.") from None
    if len(data) > limits.FILE_BYTES:
        raise limits.PastLimit(limits.FILE)
    return data


def write_atomically(files: Mapping[Path, bytes], mode: int = 0o666) -> None:
    """Every file is staged and flushed before any is replaced, so a full disk changes nothing."""
    staged = {path: path.with_name(f".{path.name}.{os.getpid()}{TEMPORARY}") for path in files}

    def stage(path: Path) -> None:
        with open(staged[path], "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(files[path])
            file.flush()
            os.fsync(file.fileno())

    try:
        in_parallel(stage, list(files))
        for path in files:
            staged[path].replace(path)
            del staged[path]
    except OSError as error:
        place = next(iter(files)) if len(files) == 1 else next(iter(files)).parent
        raise StorageError(f"cannot write to {place}: {error.strerror}", "Check free space and permissions.") from None
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        problem = "it is a folder" if path.is_dir() else f"{path.parent} is not a folder that you can write to"
        raise BadInput(f"cannot write {path}: {problem}", "Name a file in a folder that exists.")
