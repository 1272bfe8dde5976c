"""CSV that a spreadsheet shows as it is, and that reads back unchanged."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from tela_cli.domain.cells import write_cell
from tela_cli.domain.model import Json

_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r\n])")


def guard(value: Json) -> str:
    """An apostrophe keeps text from being run as a formula."""
    text = write_cell(value)
    return f"'{text}" if isinstance(value, str) and _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def to_csv(header: Sequence[str], rows: Iterable[Iterable[Json]]) -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(guard, header))
    writer.writerows(map(guard, row) for row in rows)
    text = buffer.getvalue()
    # Excel needs the mark to read UTF-8, and scripts are better off without it where it does nothing.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
