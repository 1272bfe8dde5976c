"""Whether a difference could be noise. The case is the unit, since one document's attributes fail together."""

import math
import sys
from collections.abc import Sequence
from typing import NamedTuple

from tela_cli.domain.sentences import counted

CASES_FOR_INTERVAL = 30
NOISE_LEVEL = 0.05
_SMALLEST_P = sys.float_info.min


class Evidence(NamedTuple):
    cases_better: int
    cases_worse: int
    p_value: float
    interval_points: tuple[float, float] | None

    @property
    def sentence(self) -> str:
        if not self.cases_better and not self.cases_worse:
            return "no case is better or worse"
        reading = "unlikely to be noise" if self.p_value < NOISE_LEVEL else "could be noise"
        p = "p < 1e-300" if self.p_value < 1e-300 else f"p = {self.p_value:.2g}"
        return f"{counted(self.cases_better, 'case')} better, {self.cases_worse} worse: {reading}, {p}"


def sign_test(better: int, worse: int) -> float:
    """The exact two-sided sign test. It never underflows to zero."""
    trials = better + worse
    ways = tail = 1
    for rarer in range(min(better, worse)):
        ways = ways * (trials - rarer) // (rarer + 1)
        tail += ways
    return max(_SMALLEST_P, min(1.0, 2 * tail / (1 << trials)))


def weigh(cases: Sequence[tuple[int, int]]) -> Evidence:
    """Each case is its gain in good attributes, and the number of attributes that both sides have."""
    better = sum(gain > 0 for gain, _ in cases)
    worse = sum(gain < 0 for gain, _ in cases)
    interval = None
    if (n := len(cases)) >= CASES_FOR_INTERVAL:
        attributes = sum(shared for _, shared in cases)
        mean = sum(gain for gain, _ in cases) / attributes
        squares = math.fsum((gain - shared * mean) ** 2 for gain, shared in cases)
        margin = 1.96 * math.sqrt(n / (n - 1) * squares) / attributes
        interval = (100 * (mean - margin), 100 * (mean + margin))
    return Evidence(better, worse, sign_test(better, worse), interval)
