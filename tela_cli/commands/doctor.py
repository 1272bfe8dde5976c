from tela_cli.commands.output import Output
from tela_cli.commands.session import Session


def doctor(out: Output, session: Session) -> int:
    """Makes only read calls, and says for each route and assumed field whether it holds. The output has none of your
    data, so it can go into a bug report. Exits 5 if a check fails.

    Examples:
      tela doctor
      tela doctor --canvas "Invoice extraction" --format markdown
    """
    from tela_cli.actions import account

    return out.show(account.doctor(session.profile, session.hosted, session.resources))


COMMAND = doctor
