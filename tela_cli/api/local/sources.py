"""The files behind a version's command. Once one changes, its runs no longer describe the code."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

from tela_cli.domain.errors import BadInput

_SCRIPT = re.compile(r"[\w./\\-]+\.(py|js|mjs|cjs|ts|sh|rb|pl|php|jar|ps1)")


def fingerprint(command: str, directory: Path, extra: Sequence[Path], root: Path) -> dict[str, str]:
    """Hashes by path. Paths inside the workspace are relative, so that it can be moved."""
    try:
        words = _words(command)
    except ValueError as error:
        raise BadInput(f"cannot read the command: {error}", "Close its quotes.") from None
    if not words:
        raise BadInput("the command is empty", "Give a command, such as 'python extract.py'.")
    folders = [directory, *(directory / word for before, word in pairwise(words) if before == "cd")]
    for before, word in pairwise(["", *words]):
        is_missing = not any(os.path.isfile(folder / word) for folder in folders) and not shutil.which(word)
        if _SCRIPT.fullmatch(word) and before not in (">", ">>") and is_missing and Path(words[0]).stem != "docker":
            raise BadInput(f"the command names {word}, which is not in {directory}", "Check the path.")
    for path in extra:
        if not path.exists():
            raise BadInput(f"the source {path} does not exist", "Check the path.")
    paths = [*_named_files(words, folders), *(file for path in extra for file in _files_of(path))]
    return {relative(path, root): _digest(path) for path in paths}


def changed(sources: Mapping[str, str], root: Path) -> list[str]:
    return [path for path, digest in sources.items() if _digest(root / path) != digest]


def relative(path: Path, root: Path) -> str:
    whole = Path(os.path.abspath(path))
    return (whole.relative_to(root) if whole.is_relative_to(root) else whole).as_posix()


def _words(command: str) -> list[str]:
    lexer = shlex.shlex(command.replace(os.sep, "/"), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    return list(lexer)


def _named_files(words: Sequence[str], folders: Sequence[Path]) -> Iterator[Path]:
    for before, word in pairwise(["", *words]):
        names = [word, word.rpartition("=")[2]]
        if before in (">", ">>"):
            continue
        if before == "-m":
            names += [f"{word.replace('.', '/')}{ending}" for ending in (".py", "/__main__.py", "/__init__.py")]
        elif before == "-c":
            names += re.split(r"""[\s'"();|&<]+""", word)
        paths = (folder / os.path.expanduser(os.path.expandvars(name)) for folder in folders for name in names)
        yield from filter(os.path.isfile, paths)


def _files_of(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if not name.startswith(".") and name != "__pycache__"]
        yield from (Path(folder, name) for name in names if not name.startswith("."))


def _digest(path: Path) -> str:
    try:
        return sha256(path.read_bytes()).hexdigest()
    except OSError:
        return "unreadable"
