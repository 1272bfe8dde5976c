import pytest

from tela_cli.domain.cells import AmbiguousNumber, read_cell, read_number, write_cell
from tela_cli.domain.errors import BadInput
from tela_cli.domain.values import same


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("São", "SA\u0303O"),
        (1500, 1500.0),
        (["USD", "EUR"], ["eur", "usd"]),
        ([{"a": ["X", "y"]}, 1], [1.0, {"a": ["Y", "x"]}]),
        ({"a": 1, "b": None}, {"a": 1}),
        *((None, empty) for empty in ("", [], {})),
    ],
)
def test_equal(left, right):
    assert same(left, right)
    assert same(right, left)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (1500, "1500"),
        (True, 1),
        ([True], [1]),
        ({"a": False}, {"a": 0}),
        (0, None),
        (False, ""),
        (["a", "a"], ["a"]),
        ("a ", "a"),
        ([None], []),
    ],
)
def test_different(left, right):
    assert not same(left, right)
    assert not same(right, left)


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "R$ 1.234,56": 1234.56,
        "$1,234.56": 1234.56,
        "1 234,5 €": 1234.5,
        "1'234.50": 1234.5,
        "1.234.567": 1234567,
        "1,234,567": 1234567,
        "0,125": 0.125,
        "1234.567": 1234.567,
        "-R$ 5,00": -5,
        "(12.50)": -12.5,
        "1,5E+03": 1500,
        ".5": 0.5,
        "12345678901234567890": 12345678901234567890,
    }.items(),
)
def test_numbers_as_people_write_them(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize("text", ["1.234", "1,234", "R$ 12.500", "-999,000"])
def test_an_ambiguous_number_is_never_guessed(text):
    with pytest.raises(AmbiguousNumber):
        read_number(text)
    assert read_number(text, "point") != read_number(text, "comma")


@pytest.mark.parametrize("text", ["", ".", "1.2.3", "12,34,5", "nan", "1e999", "12 apples", "5%", "--1", "1 2"])
def test_not_numbers(text):
    with pytest.raises(BadInput, match="not a number"):
        read_number(text)


@pytest.mark.parametrize(
    ("value", "kind"),
    [(1.234, "number"), (-12.5, "number"), (1e-7, "number"), (False, "boolean"), (["é", 1], "array"), (None, "number")],
)
def test_a_cell_reads_back(value, kind):
    assert read_cell(write_cell(value), kind) == value
