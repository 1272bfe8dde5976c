from pathlib import Path

from tests.support.cli import tela


def test_the_demo_runs_real_extractors_and_overwrites_nothing(monkeypatch):
    monkeypatch.setenv("TELA_CANVAS_ID", "not this one")
    Path("tela-demo").mkdir()
    Path("tela-demo/mine.txt").write_text("mine")
    assert "not an empty folder" in tela("demo", "tela-demo", code=2).err

    out = tela("demo").out
    for line in (
        "is in tela-demo-2",
        "$ tela compare v1 v2",
        "verdict: inconclusive",
        "verdict: better",
        "Not ready to ship",
    ):
        assert line in out
    assert [path.name for path in Path("tela-demo").iterdir()] == ["mine.txt"]
    monkeypatch.chdir("tela-demo-2")
    assert '"total": 97.2' in tela("trace", "v2", "two currencies").out
