"""Where two texts differ."""

import re
from difflib import SequenceMatcher
from typing import TypeAlias

Pieces: TypeAlias = list[tuple[str, bool]]  # text, and whether it differs

_WORDS = re.compile(r"\d+(?:[.,]\d+)+|\w+|\W")
_LONGEST_ALIGNED = 2000


def shared_start(old: str, new: str) -> int:
    return next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def differing(old: str, new: str) -> tuple[Pieces, Pieces]:
    """Word by word. Long texts are only trimmed of their common ends, since aligning is quadratic."""
    if len(old) + len(new) > _LONGEST_ALIGNED:
        start = shared_start(old, new)
        end = shared_start(old[start:][::-1], new[start:][::-1])
        before, after = (
            [(t[:start], False), (t[start : len(t) - end], True), (t[len(t) - end :], False)] for t in (old, new)
        )
        return before, after
    left, right = _WORDS.findall(old), _WORDS.findall(new)
    steps = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    return (
        [("".join(left[a:b]), tag != "equal") for tag, a, b, _, _ in steps if b > a],
        [("".join(right[a:b]), tag != "equal") for tag, _, _, a, b in steps if b > a],
    )
