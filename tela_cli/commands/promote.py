from typing import Annotated

import typer

from tela_cli.actions import gating
from tela_cli.commands.options import Gate, VersionName
from tela_cli.commands.output import Reports
from tela_cli.commands.session import Session, Writing
from tela_cli.domain.names import PRODUCTION


def promote(
    gate: Gate,
    writing: Writing,
    out: Reports,
    session: Session,
    version: VersionName,
    env: Annotated[str, typer.Option(metavar="NAME", help="The environment to publish to.")] = PRODUCTION,
) -> int:
    """Runs the same gate as `tela readiness`, asks, and publishes the version that it gated. There is no --force.

    Examples:
      tela promote latest --baseline production
      tela promote v5 --env staging --yes
    """
    consent = session.consent(writing)
    return out.produce(
        lambda: gating.promote(session.workspace, version, env, gate.over(session.config.policy), consent)
    )


COMMAND = promote
