"""What a writing action needs from whoever started it."""

from collections.abc import Callable
from typing import NamedTuple

from tela_cli.api.workspace import Progress
from tela_cli.domain.errors import UsageError
from tela_cli.domain.names import Selection


class Consent(NamedTuple):
    dry_run: bool
    confirm: Callable[[str], None]  # raises unless the answer is yes
    progress: Progress
    tell: Callable[[str], None]

    def agrees(self, question: str | None = None) -> bool:
        """Whether to write. A dry run asks nothing."""
        if question and not self.dry_run:
            self.confirm(question)
        return not self.dry_run

    def agrees_to_change(self, selection: Selection, question: str) -> bool:
        return self.agrees(question if selection.tags or selection.everything else None)

    def verb(self, done: str, planned: str) -> str:
        return f"Would {planned}" if self.dry_run else done


def require(selection: Selection) -> Selection:
    if not selection.is_given:
        raise UsageError("no case is selected", "Give --case CASE, --tag TAG or --all.")
    return selection


def require_text(text: str, what: str) -> str:
    if not text.strip():
        raise UsageError(f"the {what} is empty", f"Write the {what} in quotes.")
    return text.strip()
