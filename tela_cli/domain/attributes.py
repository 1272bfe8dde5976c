"""The attributes of a schema or an output, and their values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from tela_cli.domain import limits
from tela_cli.domain.errors import BadInput
from tela_cli.domain.model import Json, Kind
from tela_cli.domain.values import is_empty

_INDEX = re.compile(r"\[\d*\]|\.\d+(?=\.|$)")


class Attribute(NamedTuple):
    key: str
    path: tuple[str, ...]
    type: str | None = None  # the JSON type, or date, when the schema gives exactly one besides null
    collapsed: bool = False  # the path runs through a list, and the value holds one item for each


def schema_attributes(schema: Json, kind: Kind) -> list[Attribute]:
    """The leaves of a schema. Only an agent's go inside arrays."""
    found: dict[str, Attribute] = {}

    def visit(raw: Json, path: tuple[str, ...], followed: frozenset[str], collapsed: bool) -> None:
        if len(path) > limits.DEPTH:
            raise limits.PastLimit(limits.NESTING)
        node, followed = _resolve(raw, schema, followed)
        json_type, properties, listed = _type_of(node), node.get("properties"), False
        if kind == "agent" and json_type == "array" and path:
            item, followed = _resolve(node.get("items"), schema, followed)
            properties, listed = item.get("properties"), True
        if isinstance(properties, dict) and properties:
            for name, child in properties.items():
                visit(child, (*path, name), followed, collapsed or listed)
        elif path:
            key = ".".join(path)
            if key in found:
                raise BadInput(f"two fields of the schema are both named {key!r}", "Rename the one with a dot.")
            if len(found) == limits.ATTRIBUTES:
                raise limits.PastLimit(limits.SCHEMA)
            found[key] = Attribute(key, path, "array" if collapsed else json_type, collapsed)

    visit(schema, (), frozenset(), False)
    return list(found.values())


def _resolve(node: Json, root: Json, followed: frozenset[str]) -> tuple[dict[str, Json], frozenset[str]]:
    """Follow references and nullable wrappers. A reference met a second time ends in a leaf."""
    if not isinstance(node, dict):
        return {}, followed
    if len(followed) > 2 * limits.DEPTH:
        raise limits.PastLimit(limits.NESTING)
    parts = list(node["allOf"]) if isinstance(node.get("allOf"), list) else []
    reference = node.get("$ref")
    if isinstance(reference, str) and reference not in followed:
        followed |= {reference}
        parts.append(_pointed_at(reference, root))
    for union in (node.get("anyOf"), node.get("oneOf")):
        if isinstance(union, list):
            branches = [branch for branch in union if not (isinstance(branch, dict) and branch.get("type") == "null")]
            # A real choice is one attribute, unless the node has fields of its own that the branches add to.
            parts += branches if len(branches) == 1 or node.get("properties") else []
    for raw in parts:
        part, followed = _resolve(raw, root, followed)
        sides = [side["properties"] for side in (part, node) if isinstance(side.get("properties"), dict)]
        node = {**part, **node, "properties": {name: child for side in sides for name, child in side.items()}}
    return node, followed


def _pointed_at(reference: str, root: Json) -> Json:
    if not reference.startswith("#"):
        return None
    for segment in unquote(reference).split("/")[1:]:
        root = root.get(segment.replace("~1", "/").replace("~0", "~")) if isinstance(root, dict) else None
    return root


def _type_of(node: Mapping[str, Json]) -> str | None:
    if node.get("format") == "date":
        return "date"
    declared = node.get("type")
    names = {str(name) for name in (declared if isinstance(declared, list) else [declared])} - {"null"}
    names = {"number" if name == "integer" else name for name in names}
    return names.pop() if len(names) == 1 and names <= {"string", "number", "boolean", "array", "object"} else None


def leaves(output: Json, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Json]]:
    if isinstance(output, dict) and output:
        for name, value in output.items():
            yield from leaves(value, (*path, name))
    elif path:
        yield path, output


def flatten(output: Json) -> dict[str, Json]:
    return {".".join(path): value for path, value in leaves(output)}


def nest(values: Sequence[tuple[Sequence[str], Json]]) -> dict[str, Json]:
    """The object that has each value at its path."""
    output: dict[str, Json] = {}
    for path, value in values:
        parent = output
        for name in path[:-1]:
            child = parent.get(name)
            parent[name] = parent = dict(child) if isinstance(child, dict) else {}
        parent[path[-1]] = value
    return output


def value_at(output: Json, path: Sequence[str], collapsed: bool = False) -> Json:
    for depth, name in enumerate(path):
        if collapsed and isinstance(output, list):
            return [value_at(item, path[depth:], collapsed) for item in output]
        if not isinstance(output, dict):
            # Something other than the object that should be there must not pass for an empty value.
            return {path[depth - 1]: output} if depth and not is_empty(output) else None
        output = output.get(name)
    return output


def collapse(key: str) -> str:
    """`items[0].name` and `items.0.name` are both `items.name`."""
    return _INDEX.sub("", key)


def is_inside(key: str, parent: str) -> bool:
    return key.startswith(parent) and key[len(parent) : len(parent) + 1] in (".", "[")


def step_of(key: str) -> str:
    return key.partition(".")[0]
