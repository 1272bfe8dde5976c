from tela_cli.actions.running import abort_runs
from tela_cli.commands.options import Chosen
from tela_cli.commands.output import Output
from tela_cli.commands.session import Session, Writing


def abort(chosen: Chosen, writing: Writing, out: Output, session: Session) -> int:
    """Stops the selected cases on every version. An aborted case has no result until it is run again.

    Examples:
      tela abort --case "receipt 104"
      tela abort --all --yes
    """
    return out.show(abort_runs(session.workspace, chosen.selection, session.consent(writing)))


COMMAND = abort
