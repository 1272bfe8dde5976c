"""Lines and tables on a Rich console. All text is cleaned here, and none is read as markup."""

import sys
import textwrap
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import TypeAlias

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from tela_cli.render.text import View, clean

Span: TypeAlias = str | tuple[str, str]  # text, or text and its style
Cell: TypeAlias = Span | list[Span]

VERDICT_STYLES = {"good": "green", "bad": "red", "pending": "yellow"}
PIPE_WIDTH = 160
GAP = 2
_NARROWEST = 10
_LONGEST_CELL = 300


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit 1, which means "not ready"."""
        raise BrokenPipeError


def _spans(cell: Cell) -> list[tuple[str, str]]:
    parts = cell if isinstance(cell, list) else [cell]
    return [(clean(part), "") if isinstance(part, str) else (clean(part[0]), part[1]) for part in parts]


class Screen:
    def __init__(self, view: View) -> None:
        self.view = view
        self.console = _Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        self.is_terminal = sys.stdout.isatty()
        self.width = self.console.width if self.is_terminal else PIPE_WIDTH
        self._plain_glyphs = not self.console.encoding.startswith("utf")
        self._lines: list[list[tuple[str, str]]] = []

    def line(self, *spans: Span) -> None:
        """Never wrapped by us, so that a command or an id can be copied."""
        self._lines.append(_spans(list(spans)))

    def prose(self, text: str, style: str = "", first: str = "", rest: str | None = None) -> None:
        indent = " " * len(first) if rest is None else rest
        width = self.width if self.is_terminal else sys.maxsize
        wrapper = textwrap.TextWrapper(width, first, indent, break_long_words=False, break_on_hyphens=False)
        for line in wrapper.wrap(clean(text[:5000])):
            self.line((line, style))

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append([])

    def bar(self, share: Fraction | float | None, width: int, style: str) -> list[Span]:
        """Full only when the share is whole, and empty only when it is nothing."""
        filled = 0 if not share else width if share >= 1 else min(width - 1, max(1, round(share * width)))
        full, empty = "#." if self._plain_glyphs else "█░"
        return [(full * filled, style), (empty * (width - filled), "bright_black")]

    def most(self, total: int, default: int) -> int:
        return total if self.view.show_all else min(total, default)

    def more(self, hidden: int, how: str = "--all shows them") -> None:
        if hidden > 0:
            self.line((f"and {hidden} more; {how}", "dim"))

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[Cell]],
        right: Collection[int] = (),
        values: Collection[int] = (),
        names: Collection[int] = (),
    ) -> None:
        """`values` columns shrink to fit, and on a terminal `names` too. An id is never cut.

        Laid out here because rich.table takes 2 s for 5,000 rows, and cuts ids in a pipe.
        """
        grid = [[_spans((title, "dim")) for title in header], *([_spans(cell) for cell in row] for row in rows)]
        sizes = [[sum(cell_len(text[:_LONGEST_CELL]) for text, _ in cell) for cell in row] for row in grid]
        widths = [max(column) for column in zip(*sizes, strict=True)]
        flexible = [*values, *names] if self.is_terminal else list(values)
        while flexible and sum(widths) + GAP * (len(widths) - 1) > self.width:
            widest = max(flexible, key=lambda index: widths[index] / (2 if index in names else 1))
            if widths[widest] <= _NARROWEST:
                flexible.remove(widest)
            else:
                widths[widest] -= 1
        for row in grid:
            line: list[tuple[str, str]] = []
            for index, cell in enumerate(row):
                fitted, used = self._fit(cell, widths[index])
                padding = " " * (widths[index] - used)
                line += (
                    [(padding, ""), *fitted, (" " * GAP, "")]
                    if index in right
                    else [*fitted, (padding + " " * GAP, "")]
                )
            while line and not line[-1][0].strip():
                line.pop()
            self._lines.append(line)

    def _fit(self, cell: list[tuple[str, str]], width: int) -> tuple[list[tuple[str, str]], int]:
        sizes = [cell_len(text[: 2 * _LONGEST_CELL]) for text, _ in cell]
        if sum(sizes) <= width:
            return cell, sum(sizes)
        kept, room = [], width - 1
        for (text, style), size in zip(cell, sizes, strict=True):
            kept.append((set_cell_size(text[: 2 * _LONGEST_CELL], min(size, room)), style))
            room -= min(size, room)
        return [*kept, ("…", "dim")], width

    def link(self, url: str | None) -> None:
        if url:
            self.gap()
            self.line((url, "underline"))

    def next(self, command: str, why: str = "") -> None:
        self.line(("Next: ", "dim"), (command, "bold cyan"), (f"  ({why})" if why else "", "dim"))

    def flush(self) -> None:
        while self._lines and not self._lines[-1]:
            self._lines.pop()
        if self.console.color_system:
            spans = (span for line in self._lines for span in (*line, ("\n", "")))
            segments = [Segment(text, Style.parse(style) if style else None) for text, style in spans]
        else:
            segments = [Segment("".join(text for text, _ in line) + "\n") for line in self._lines]
        self.console.print(Segments(segments), end="")
        self._lines = []
