"""The lines for `tela.toml` that accept a regression."""

from collections.abc import Sequence

from tela_cli.domain.comparison import Change
from tela_cli.domain.names import case_finder
from tela_cli.domain.review import Review
from tela_cli.domain.values import as_json_text
from tela_cli.render.text import clean


def _toml(scalar: object) -> str:
    """A JSON scalar is also a TOML one, and `clean` writes the escapes that both share."""
    return clean(as_json_text(scalar))


def accept_lines(changes: Sequence[Change], review: Review) -> list[list[str]]:
    finder = case_finder(case.case for case in review.cases) if changes else None
    return [
        [
            "[[readiness.accept]]",
            f"case = {_toml(finder.reference(change.new.case))}",
            f"attribute = {_toml(change.attribute)}",
            f"value_json = {_toml(as_json_text(change.after))}"
            if isinstance(change.after, list | dict)
            else f"value = {_toml('' if change.after is None else change.after)}",
            'reason = "say why this may ship"',
        ]
        for change in changes
        if finder
    ]
