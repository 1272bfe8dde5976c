"""`compare`: the table, the verdict, the evidence, and what broke."""

from collections import Counter
from collections.abc import Sequence

from tela_cli.domain.comparison import Change, changed_steps
from tela_cli.domain.reports import CompareReport
from tela_cli.domain.sentences import counted, plain
from tela_cli.render import sections
from tela_cli.render.diff import shared_start
from tela_cli.render.terminal.review import ATTRIBUTES_SHOWN
from tela_cli.render.terminal.screen import Cell, Screen
from tela_cli.render.text import change_texts, changes_line, evidence_line

CHANGES_SHOWN = 15
FEW_CHANGES = 10
_VERDICT_STYLES = {"better": "bold green", "worse": "bold red", "same": "bold"}
_KIND_STYLES = {"regression": "red", "removed": "red", "fix": "green", "conflict": "yellow", "new": "yellow"}


def show_comparison(screen: Screen, report: CompareReport) -> None:
    comparison = report.comparison
    if part := comparison.candidate.part:
        screen.line((f"Part of the suite: {part}, {counted(len(comparison.candidate.cases), 'case')}", "yellow"))
    header, rows = sections.version_table(report)
    styled: list[list[Cell]] = [[(cell, "dim" * ("low coverage" in cell)) for cell in row] for row in rows]
    screen.table(header, styled, right=range(1, len(header)), names=[0])
    for note in sections.cost_notes(report):
        screen.prose(note, "dim")
    screen.gap()
    screen.line((f"verdict: {comparison.headline}", _VERDICT_STYLES.get(comparison.verdict, "bold yellow")))
    for reason in comparison.reasons:
        screen.prose(plain(reason), first="- ")
    if evidence := evidence_line(comparison):
        screen.prose(evidence, first="evidence: ")
    regressions = comparison.of_kind("regression")
    screen.prose(changes_line(comparison.changes), "bold red" if regressions else "", "changes: ")
    for step, cases in changed_steps(comparison).items():
        screen.line(f"step {step}: its output changed in {counted(cases, 'case')}")

    tables = [sections.attribute_figures(review) for review in comparison.reviews]
    _shifts(screen, report, "attribute", sections.shifts(tables))
    _shifts(screen, report, "metric", sections.shifts(report.metrics))
    everything = screen.view.show_all or len(comparison.changes) <= FEW_CHANGES
    listed = [change for change in comparison.changes if everything or change.kind in sections.ALARMING]
    shown = changes_table(screen, listed, CHANGES_SHOWN)
    if shown < len(comparison.changes):
        screen.prose(f"not listed: {changes_line(comparison.changes[shown:])}; --all shows them", "dim")
    _next_step(screen, report)
    screen.link(comparison.candidate.url)


def _shifts(screen: Screen, report: CompareReport, name: str, shifts: Sequence[sections.Shift]) -> None:
    comparison = report.comparison
    if not any(side and side.total for shift in shifts for side in shift.sides):
        return
    moves = [Counter(change.attribute for change in comparison.of_kind(kind)) for kind in ("fix", "regression")]
    is_decided, has_moves = comparison.delta_points is not None, name == "attribute"
    if has_moves and comparison.candidate.version.kind != "workflow":
        shifts = sorted(shifts, key=lambda shift: -moves[1][shift.key])
    rows: list[list[Cell]] = []
    for shift in shifts[: screen.most(len(shifts), ATTRIBUTES_SHOWN)]:
        scores = [(sections.score_text(side), "dim" if side and side.low_coverage else "") for side in shift.sides]
        counts = [
            (str(n[shift.key]), style if n[shift.key] else "dim")
            for n, style in zip(moves, ("green", "red"), strict=True)
        ]
        rows.append([shift.key, *scores, *[shift.difference] * is_decided, *counts * has_moves])
    labels = [review.version.label for review in comparison.reviews]
    header = [name, *labels, *["points"] * is_decided, *["fixed", "broken"] * has_moves]
    screen.gap()
    screen.table(header, rows, right=range(1, len(header)), names=range(len(labels) + 1))
    screen.more(len(shifts) - len(rows))


def changes_table(screen: Screen, changes: Sequence[Change], default: int) -> int:
    """Gives the number of rows shown."""
    shown = changes[: screen.most(len(changes), default)]
    if not shown:
        return 0
    mixed = any(change.kind != "regression" for change in shown)
    names = max(min(len(change.new.case.title), 40) + min(len(change.attribute), 30) for change in shown)
    room = max((screen.width - names - 12 * mixed - 8) // 3, 10)
    rows: list[list[Cell]] = []
    for change in shown:
        old, new, expected = _around_difference(change_texts(change), room)
        style = _KIND_STYLES.get(change.kind, "")
        rows.append(
            [*[(change.kind, style)] * mixed, change.new.case.title, change.attribute, old, (new, style), expected]
        )
    screen.gap()
    header = [*["change", "case"] * mixed, *["regression in"] * (not mixed), "attribute", "old", "new", "expected"]
    screen.table(header, rows, values=range(mixed + 2, mixed + 5), names=range(mixed, mixed + 2))
    return len(shown)


def _around_difference(texts: tuple[str, str, str], room: int) -> list[str]:
    """Two long values that are cut at the end can look the same, so their common start goes first."""
    start = shared_start(texts[0], texts[1])
    if start < room - 6 or max(len(texts[0]), len(texts[1])) <= room or texts[0] == texts[1]:
        return [text[:400] for text in texts]
    cut = start - room // 3
    return [f"…{text[cut : cut + 400]}" if text.startswith(texts[0][:cut]) else text[:400] for text in texts]


def _next_step(screen: Screen, report: CompareReport) -> None:
    comparison, command = report.comparison, screen.view.command
    sides = (comparison.baseline, comparison.candidate)
    screen.gap()
    if unrun := [side for side in sides if any(not case.has_result for case in side.cases)]:
        screen.next(command("run", unrun[0].version))
    elif unrated := [side for side in sides if side.figures.pending]:
        screen.next(command("review", unrated[0].version, "-i"))
    elif comparison.delta_points is not None:
        screen.next(command("readiness", sides[1].version, "--baseline", sides[0].version))
