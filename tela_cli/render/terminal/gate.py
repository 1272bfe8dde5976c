"""`readiness` and `promote`. The answer comes last, where a terminal and a CI log both end."""

from tela_cli.domain.readiness import Readiness
from tela_cli.domain.reports import GateReport
from tela_cli.domain.sentences import plain
from tela_cli.render import sections
from tela_cli.render.acceptance import accept_lines
from tela_cli.render.terminal.comparison import changes_table
from tela_cli.render.terminal.review import heading
from tela_cli.render.terminal.screen import Screen
from tela_cli.render.text import counts_line

REGRESSIONS_SHOWN = 50
ACCEPTANCES_OFFERED = 3
_LONGEST_OFFERED = 2000


def show_gate(screen: Screen, report: GateReport) -> None:
    gate = report.readiness
    review = gate.review
    heading(screen, review)
    screen.prose(counts_line(review.figures), "dim" * review.figures.low_coverage, "score: ")
    screen.prose("; ".join(map(plain, gate.terms)), first="policy: ")
    if judge := sections.judge_line(review):
        screen.prose(f"{judge} Check them with: {screen.view.command('review', review.version, '-i', '--spot-check')}")
    for own in gate.accepted:
        screen.prose(f"{own.case} / {own.attribute}: {own.reason}", first="accepted: ")
    for own, why in gate.lapsed:
        screen.prose(f"The acceptance of {own.case} / {own.attribute} no longer applies: {why}.", "yellow")
    screen.more(len(gate.regressions) - changes_table(screen, gate.regressions, REGRESSIONS_SHOWN))
    _offer_acceptances(screen, gate)

    screen.gap()
    screen.line(("Ready to ship.", "bold green") if gate.ready else ("Not ready to ship:", "bold red"))
    for blocker in gate.blockers:
        screen.prose(plain(blocker.message), first="- ")
    if report.environment:
        verb = "Published" if report.published else "Would publish" if gate.ready else "Did not publish"
        screen.line(f"{verb} {review.version.label} to {report.environment}.")
    screen.link(review.url)


def _offer_acceptances(screen: Screen, gate: Readiness) -> None:
    few = len(gate.regressions) <= ACCEPTANCES_OFFERED
    offered = accept_lines(gate.regressions if few or screen.view.show_all else gate.regressions[:1], gate.review)
    blocks = [lines for lines in offered if screen.view.show_all or sum(map(len, lines)) < _LONGEST_OFFERED]
    if gate.regressions:
        rest = "" if len(blocks) == len(gate.regressions) else " (--all prints the lines for each)"
        screen.gap()
        screen.prose(f"To accept a regression, paste its lines into tela.toml and give the reason{rest}:", "dim")
    for lines in blocks:
        screen.gap()
        for line in lines:
            screen.line(line)
