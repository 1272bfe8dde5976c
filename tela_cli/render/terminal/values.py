"""A value, list or object laid out over several lines."""

import json
from collections.abc import Iterator

from rich.cells import chop_cells

from tela_cli.domain.model import Json
from tela_cli.render.terminal.screen import Screen
from tela_cli.render.text import clean, shown

LABEL_WIDTH = 10


def outline(value: Json) -> Iterator[str]:
    """Objects as `key: value`, lists as dashes, and text with its own line breaks."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            first, *rest = outline(item)
            if rest or (item and isinstance(item, dict | list)):
                yield f"{key}:"
                yield from (f"  {line}" for line in (first, *rest))
            else:
                yield f"{key}: {first}"
    elif isinstance(value, list) and value:
        for item in value:
            yield from (f"{'  ' if index else '- '}{line}" for index, line in enumerate(outline(item)))
    elif isinstance(value, str) and "\n" in value.strip():
        yield from value.strip("\n").split("\n")
    else:
        yield shown(value) if isinstance(value, str) or value is None else json.dumps(value)


def labelled(
    screen: Screen, label: str, value: Json, style: str = "", most_lines: int = 12, how: str = "--json has it whole"
) -> None:
    room = max(screen.width - LABEL_WIDTH - 3, 20)
    lines = list(outline(value))
    wrapped = [
        piece
        for line in lines[: most_lines + 1]
        for piece in chop_cells(clean(line[: room * most_lines + 1]), room) or [""]
    ]
    for index, line in enumerate(wrapped[:most_lines]):
        screen.line((f"  {'' if index else label:<{LABEL_WIDTH}} ", "dim"), (line, style))
    if len(wrapped) > most_lines:
        screen.line((f"  {'':<{LABEL_WIDTH}} … shortened; {how}", "dim"))
