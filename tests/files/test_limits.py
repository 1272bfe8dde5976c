"""Input past a stated limit is refused, within a cap on memory."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.cli import finish, spawn, tela
from tests.support.suites import case

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
IMPORT = ["case", "import", "file"]
ADD = ["version", "add", "v1", "--command", "true", "--schema", "file"]


def capped(*arguments):
    import resource

    return finish(spawn(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)))


def nested(levels):
    return f'{{"title": "a", "variables": {{"x": {"[" * levels}{"]" * levels}}}}}'


@pytest.mark.parametrize(
    ("command", "content", "limit"),
    [
        (IMPORT, lambda: json.dumps({"title": "a", "variables": {"x": "é" * 6 * 2**20}}, ensure_ascii=False), "10 MB"),
        (IMPORT, lambda: "title,x\na," + "x" * 11 * 2**20, "10 MB"),
        (IMPORT, lambda: nested(63), "64 levels"),
        (IMPORT, lambda: nested(100_000), "64 levels"),
        (IMPORT, lambda: "title\n" + "".join(f"case {number}\n" for number in range(100_001)), "100,000 cases"),
        (ADD, lambda: json.dumps({"properties": {str(number): {} for number in range(10_001)}}), "10,000 attributes"),
    ],
)
def test_past_a_limit(local, command, content, limit):
    Path("file").write_text(content(), encoding="utf-8")
    result = capped(*command)
    assert (result.code, limit in result.err) == (2, True), result.err


def test_a_file_past_the_limit_is_not_read(local):
    with open("file", "wb") as file:
        file.truncate(512 * 2**20 + 1)
    assert "512 MB" in capped(*IMPORT).err


def test_at_the_limit_is_fine(local):
    Path("file").write_text(nested(62))
    assert "1 new" in tela(*IMPORT).out


def test_a_command_that_floods_its_output_fails(local):
    local.add_cases(case("a"))
    tela("version", "add", "v1", "--kind", "workflow", "--command", "yes")
    assert "past the limit of 10 MB" in capped("run", "v1").out
