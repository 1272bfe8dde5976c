"""Ratings files: what `rate --from` reads and `review --format csv` writes."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tela_cli.domain.errors import BadInput
from tela_cli.domain.model import Json
from tela_cli.domain.names import case_finder
from tela_cli.domain.review import Review
from tela_cli.domain.values import as_text
from tela_cli.files.rows import read_rows
from tela_cli.files.spreadsheet import to_csv

_FIELDS = ("case", "attribute", "verdict", "comment", "run", "was")
_COLUMNS = ("case", "attribute", "value", "verdict", "comment", "expected", "reason", "was", "run")


class RatingRow(NamedTuple):
    place: str
    case: str
    attribute: str
    verdict: str
    comment: str
    run: str
    was: str


def read_ratings(path: Path) -> list[RatingRow]:
    ratings = []
    for place, fields, _ in read_rows(path, _FIELDS[:3], _FIELDS):
        if "verdict" not in fields and "comment" not in fields:
            raise BadInput(f"{place}: verdict is missing", "A rating has case, attribute and verdict.")
        row = RatingRow(place, *("" if (cell := fields.get(key)) is None else as_text(cell).strip() for key in _FIELDS))
        row = row._replace(verdict=row.verdict.lower(), was=row.was.lower())
        for name, word in (("verdict", row.verdict), ("was", row.was)):
            if word not in ("", "good", "bad", "pending", "clear"):
                raise BadInput(f"{place}: {name} is {word[:40]!r}", "Write good, bad or clear, or leave it empty.")
        ratings.append(row)
    return ratings


def ratings_csv(review: Review) -> bytes:
    return to_csv(_COLUMNS, _rows(review))


def _rows(review: Review) -> Iterator[list[Json]]:
    finder = case_finder(case.case for case in review.cases)
    for case in review.cases:
        name, run = finder.reference(case.case), case.run and case.run.id
        if not case.rulings:
            yield [name, "", "", "", "", "", ": ".join(filter(None, (case.status, case.reason))), "", run]
        for key, (verdict, _, reason, _) in case.rulings.items():
            expected = case.expected(key)
            shown = expected[0] if len(expected) == 1 else expected or ""
            yield [name, key, case.values[key], verdict, "", shown, reason, verdict, run]
