"""Seeded damage to Tela's replies, one field at a time."""

import random
from copy import deepcopy

import pytest

from tests.support.cli import tela
from tests.support.suites import RIGHT, WRONG, case

JUNK = [None, "", "x", 0, 7.5, True, [], [None], {}, {"x": {}}]


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield data, key
        yield from places(value)


@pytest.mark.parametrize("seed", range(3))
def test_no_damaged_field_crashes_or_opens_the_gate(server, hosted, seed):
    # Every value of two cases is bad, so that no one field, even changed into other valid data, can make this ready.
    server.judge = lambda value, rules: "bad"
    hosted.add_cases(
        *(case(title, tags=["t"], rules={"vendor": ["Be legal"]}, files=[{"name": "f"}]) for title in "ab")
    )
    hosted.add_version("v1", dict.fromkeys("ab", RIGHT))
    version = hosted.add_version("v2", dict.fromkeys("ab", WRONG))
    server.lists_have_tags = True
    server.add_event(hosted.id, 1, 1)
    commands = [
        ["readiness", version],
        ["readiness", "v2", "--require-tag", "t"],
        ["review", "latest", "a"],
        ["trace", "v2", "a"],
        ["cost"],
    ]
    rng, codes = random.Random(seed), set()

    def tamper(call, body):
        body = deepcopy(body)
        if found := list(places(body)):
            holder, key = rng.choice(found)
            holder[key] = deepcopy(rng.choice(JUNK))
            if rng.random() < 0.2:
                del holder[key]
        return body

    server.tamper = tamper
    for _ in range(100):
        result = tela(*(command := rng.choice(commands)), code=None)
        assert result.code in ((1, 2, 5) if command[0] == "readiness" else (0, 2, 3, 5)), result.err + result.out
        codes.add(result.code)
    assert {1, 5} <= codes
