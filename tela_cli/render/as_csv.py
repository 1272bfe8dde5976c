"""Reports as CSV."""

from collections.abc import Sequence

from tela_cli.domain.cost import Cost
from tela_cli.domain.reports import CompareReport, GateReport, Listing, Report, ReviewReport
from tela_cli.domain.sentences import plain
from tela_cli.files.ratings import ratings_csv
from tela_cli.files.spreadsheet import to_csv
from tela_cli.render.as_json import CHANGE_COLUMNS, as_json, change_row


def as_csv(report: Report) -> bytes:
    match report:
        case ReviewReport():
            return ratings_csv(report.review)
        case CompareReport():
            return to_csv(CHANGE_COLUMNS, (change_row(change).values() for change in report.comparison.changes))
        case GateReport():
            return _gate(report)
        case Listing():
            header = list(report.rows[0] if report.rows else report.columns)
            return to_csv(header, (row.values() for row in report.rows))
        case Cost():
            whole = as_json(report)
            columns = ("key", "events", "billed", "provider", "complete")
            rows = [*whole["groups"], {**whole, "key": "total"}]
            return to_csv(
                (*columns, "start", "end"), ([*map(row.get, columns), whole["start"], whole["end"]] for row in rows)
            )
    fields = as_json(report)
    return to_csv(list(fields), [fields.values()])


def _gate(report: GateReport) -> bytes:
    """The policy, each blocker, each acceptance used and each regression. Every row says whether it is ready."""
    gate = report.readiness
    rows: list[Sequence[object]] = [
        ["policy", None, "; ".join(map(plain, gate.terms)), None, None, None, None],
        *([own.kind, own.number, plain(own.message), None, None, None, None] for own in gate.blockers),
        *(["accepted", None, own.reason, own.case, own.attribute, None, own.value] for own in gate.accepted),
        *(
            ["broken", None, own.kind, own.new.case.title, own.attribute, own.before, own.after]
            for own in gate.regressions
        ),
    ]
    header = ("ready", "kind", "count", "message", "case", "attribute", "before", "after")
    return to_csv(header, ([gate.ready, *row] for row in rows))
