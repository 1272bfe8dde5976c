"""Reports as one self-contained page: the side-by-side view that Tela's app lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from tela_cli.domain.comparison import Change, Comparison, changed_steps, compare
from tela_cli.domain.errors import TelaError
from tela_cli.domain.figures import percent
from tela_cli.domain.reports import CompareReport, GateReport, Report, ReviewReport
from tela_cli.domain.review import CaseReview, Review
from tela_cli.domain.sentences import counted, plain
from tela_cli.render import sections
from tela_cli.render.diff import Pieces, differing
from tela_cli.render.text import change_texts, clean_block, evidence_line, shown

_GROUPS = {
    "regression": "Cases with a regression",
    "open": "Cases with missing evidence",
    "fix": "Cases with fixes",
    "bad": "Other cases with a bad value",
    "good": "Cases with every value good",
}


class _Cell(NamedTuple):
    verdict: str = ""
    value: str = ""
    kind: str = ""
    before: Pieces | None = None
    after: Pieces | None = None
    note: str = ""


def _render(**context: object) -> bytes:
    environment = Environment(
        loader=PackageLoader("tela_cli.render", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(percent=percent, counted=counted, **context)
    # Once over the whole page: our own markup has no control character to lose.
    return clean_block(page).encode()


def error_html(error: TelaError) -> bytes:
    return _render(title="Could not be checked", tone="unknown", subject="", notes=[error.message], reviews=None)


def as_html(report: Report) -> bytes:
    match report:
        case ReviewReport(review, metrics):
            title = f"{len(review.with_status('reviewed'))} of {counted(len(review.cases), 'case')} reviewed"
            return _page(title, "plain", [], [review], metrics=sections.shifts([metrics]))
        case CompareReport(comparison, metrics):
            tone = {"better": "good", "same": "plain", "worse": "bad"}.get(comparison.verdict, "unknown")
            notes = [plain(reason) for reason in comparison.reasons]
            costs = sections.version_table(report) if report.costs else None
            return _page(
                comparison.headline.capitalize(),
                tone,
                notes,
                comparison.reviews,
                comparison,
                comparison.of_kind("regression"),
                metrics=sections.shifts(metrics),
                costs=costs,
                footnotes=sections.cost_notes(report),
            )
    assert isinstance(report, GateReport)
    gate = report.readiness
    reviews = [gate.baseline, gate.review] if gate.baseline else [gate.review]
    footnotes = [f"Policy: {'; '.join(map(plain, gate.terms))}."]
    footnotes += [f"Accepted: {own.case} / {own.attribute}. {own.reason}" for own in gate.accepted]
    footnotes += [
        f"No longer applies, as {why}: the acceptance of {own.case} / {own.attribute}." for own, why in gate.lapsed
    ]
    title, tone = ("Ready to ship", "good") if gate.ready else ("Not ready to ship", "bad")
    notes = [plain(blocker.message) for blocker in gate.blockers]
    return _page(
        title, tone, notes, reviews, compare(reviews) if gate.baseline else None, gate.regressions, footnotes=footnotes
    )


def _page(
    title: str,
    tone: str,
    notes: Sequence[str],
    reviews: Sequence[Review],
    comparison: Comparison | None = None,
    regressions: Sequence[Change] = (),
    **extra: object,
) -> bytes:
    candidate = reviews[-1]
    attributes = sections.shifts([sections.attribute_figures(review) for review in reviews])
    broken = Counter(change.attribute for change in regressions)
    keys = sorted((shift.key for shift in attributes), key=lambda key: -broken[key])
    changes: defaultdict[str, dict[str, Change]] = defaultdict(dict)
    for change in comparison.changes if comparison else ():
        # The gate lists its own regressions, so one that it does not list was accepted.
        changes[change.new.case.id][change.attribute] = (
            change._replace(kind="changed") if change.kind == "regression" else change
        )
    for change in regressions:
        changes[change.new.case.id][change.attribute] = change
    regressed = {change.new.case.id for change in regressions}
    groups: dict[str, list[tuple[CaseReview, Iterator[_Cell]]]] = {name: [] for name in _GROUPS}
    for case in candidate.cases:
        own = changes[case.case.id]
        if case.case.id in regressed:
            # Beside a regression, a change that moved no verdict is noise.
            own = {key: change for key, change in own.items() if len(set(change.verdicts)) > 1}
        groups["regression" if case.case.id in regressed else _group(case, own)].append((case, _cells(case, keys, own)))
    context = {
        "subject": " → ".join(review.version.label for review in reviews),
        "part": candidate.part,
        "url": candidate.url,
        "attributes": attributes,
        "keys": keys,
        "broken": broken,
        "fixed": Counter(change.attribute for change in comparison.of_kind("fix")) if comparison else None,
        "groups": [(name, _GROUPS[name], rows) for name, rows in groups.items() if rows],
        "evidence": comparison and evidence_line(comparison),
        "steps": changed_steps(comparison) if comparison else {},
        "judge": sections.judge_line(candidate),
        "metrics": (),
        "costs": None,
        "footnotes": (),
    }
    return _render(title=title, tone=tone, notes=notes, reviews=reviews, **context | extra)


def _group(case: CaseReview, changes: dict[str, Change]) -> str:
    kinds = {change.kind for change in changes.values()}
    if case.status != "reviewed" or "conflict" in kinds:
        return "open"
    return "fix" if "fix" in kinds else "bad" if case.figures.bad else "good"


def _cells(case: CaseReview, keys: Sequence[str], changes: dict[str, Change]) -> Iterator[_Cell]:
    for key in keys:
        ruling, change = case.rulings.get(key), changes.get(key)
        cell = _Cell()
        if ruling:
            expected = " or ".join(map(shown, case.expected(key)))
            note = f"expected {expected}" if expected and ruling.source != "judge" else ruling.reason
            is_plain = ruling.verdict == "good" and ruling.source != "judge"
            cell = _Cell(ruling.verdict, shown(case.values[key]), note="" if is_plain else note)
        if change:
            old, new, _ = change_texts(change)
            before, after = differing(old, new)
            note = "" if cell.note == f"expected {old}" else cell.note
            cell = cell._replace(kind=change.kind, before=before, after=after, note=note)
        yield cell
