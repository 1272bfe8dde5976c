"""Suites to measure: made from a seed, or read from a folder of receipts."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

from tests.support.suites import schema_of

TYPES = {f"text{n}": "string" for n in range(8)} | {
    "total": "number",
    "tax": "number",
    "paid": "boolean",
    "codes": "array",
}


@dataclass
class Data:
    name: str
    schema: dict
    cases: list
    outputs: dict  # by version, then by case title

    @property
    def key(self):
        return next(iter(self.schema["properties"]))


def generated(size, seed):
    rng = random.Random(f"{seed} {size}")
    words = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyzã", k=rng.randint(3, 9))).title() for _ in range(5000)]

    def value(kind):
        text = rng.choices(words, k=rng.randint(1, 4))
        return {
            "string": " ".join(text),
            "number": rng.randint(1, 10**6) / 100,
            "boolean": rng.random() < 0.5,
            "array": text,
        }[kind]

    cases = [
        {
            "title": f"invoice {number}",
            "variables": {"text": " ".join(rng.choices(words, k=40))},
            "tags": [rng.choice(["short", "long"])],
            "expected": {key: value(kind) for key, kind in TYPES.items()},
        }
        for number in range(size)
    ]
    outputs = {
        version: {
            case["title"]: {
                key: value(TYPES[key]) if rng.random() < wrong else right for key, right in case["expected"].items()
            }
            for case in cases
        }
        for version, wrong in (("v1", 0.15), ("v2", 0.08))
    }
    return Data(f"{size:,}", schema_of(**TYPES), cases, outputs)


def receipts(folder: Path):
    def rows(name):
        return [json.loads(line) for line in (folder / name).read_text(encoding="utf-8").splitlines()]

    outputs = {
        version: {row["case"]: row["output"] for row in rows(f"outputs-{version}.jsonl")} for version in ("v1", "v2")
    }
    return Data("receipts", json.loads((folder / "schema.json").read_text()), rows("cases.jsonl"), outputs)
