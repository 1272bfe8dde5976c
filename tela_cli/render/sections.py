"""The tables of figures that the terminal, Markdown and HTML all show."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tela_cli.domain.attributes import step_of
from tela_cli.domain.cost import Cost
from tela_cli.domain.figures import Figures, percent, points
from tela_cli.domain.reports import CompareReport
from tela_cli.domain.review import Review, by_attribute
from tela_cli.domain.sentences import counted
from tela_cli.render.text import money, total_money

ALARMING = ("regression", "conflict", "removed", "new")  # the changes that are listed without --all


class Shift(NamedTuple):
    """One attribute or metric on each version. None where a version lacks it."""

    key: str
    sides: Sequence[Figures | None]

    @property
    def difference(self) -> str:
        """Quoted only when both ends are fully judged."""
        old, new = self.sides[0], self.sides[-1]
        if old is None or new is None:
            return "added" if new else "removed" if old else ""
        if old.score is None or new.score is None or old.pending or new.pending or old.total != new.total:
            return "-"
        return points(100 * (new.score - old.score))


def score_text(figures: Figures | None) -> str:
    """Never a score without its pending count."""
    if figures is None:
        return "-"
    return percent(figures.score) + (f" ({figures.pending} pending)" if figures.pending else "")


def judge_line(review: Review) -> str | None:
    number = review.judge_verdicts()
    return f"{counted(number, 'verdict')} came from the AI judge, which is sometimes wrong." if number else None


def attribute_figures(review: Review) -> dict[str, Figures]:
    """Worst first. A workflow's stay together by step, in the order of each step's worst."""
    table = by_attribute(review)
    if review.version.kind != "workflow":
        return table
    steps = {step: rank for rank, step in enumerate(dict.fromkeys(map(step_of, table)))}
    return dict(sorted(table.items(), key=lambda row: steps[step_of(row[0])]))


def shifts(tables: Sequence[Mapping[str, Figures]]) -> list[Shift]:
    keys = dict.fromkeys(key for table in reversed(tables) for key in table)
    return [Shift(key, [table.get(key) for table in tables]) for key in keys]


def version_table(report: CompareReport) -> tuple[list[str], list[list[str]]]:
    """Columns that would hold only zeros or nothing are left out."""
    reviews, costs = report.comparison.reviews, report.costs
    columns: dict[str, list[str]] = {"version": [review.version.label for review in reviews]}
    for name in ("good", "bad", "pending"):
        columns[name] = [str(getattr(review.figures, name)) for review in reviews]
    if any(missing := [sum(not case.has_result for case in review.cases) for review in reviews]):
        columns["no result"] = list(map(str, missing))
    columns["score"] = [percent(own.figures.score) + " (low coverage)" * own.figures.low_coverage for own in reviews]
    if costs and costs[0].basis == "list prices":
        columns["list price"] = [total_money(cost.total, cost.total.provider) for cost in costs]
        if any(cost.total.judge for cost in costs):
            columns["of it judge"] = [money(cost.total.judge) if cost.total.judge else "-" for cost in costs]
    elif costs:
        columns["billed (est.)"] = [total_money(cost.total, cost.total.billed) for cost in costs]
        columns["provider (est.)"] = [total_money(cost.total, cost.total.provider) for cost in costs]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def cost_notes(report: CompareReport) -> list[str]:
    gaps = [f"Cost of {cost.total.key}: {gap}." for cost in report.costs for gap in cost.total.gaps]
    whole = ["Cost covers every run of a version, not only this part."] * bool(
        report.costs and report.comparison.candidate.part
    )
    return [*dict.fromkeys(note for cost in report.costs for note in cost.notes), *whole, *gaps]


def cost_table(cost: Cost) -> tuple[list[str], list[list[str]]]:
    billing = cost.basis != "list prices"
    header = [cost.by, "events", "billed", "provider"] if billing else [cost.by, "calls", "provider (list price)"]
    rows = [
        [
            total.key,
            str(total.events),
            *[total_money(total, total.billed)] * billing,
            total_money(total, total.provider),
        ]
        for total in (*cost.groups, cost.total)
    ]
    return header, rows


def cost_lines(cost: Cost) -> list[str]:
    state = "incomplete" if cost.total.billed is not None or cost.total.provider is not None else "not known"
    by_version = [f"{group.key}: {gap}." for group in cost.groups if cost.by == "version" for gap in group.gaps]
    return [*(f"The cost is {state}: {gap}." for gap in cost.total.gaps), *by_version, *cost.notes]
