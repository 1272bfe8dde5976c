"""Prompts that name their variables as `{{name}}`."""

import re
from collections.abc import Mapping, Sequence

from tela_cli.domain.model import Json
from tela_cli.domain.values import as_text

_VARIABLE = re.compile(r"\{\{\s*([\w.-]+(?: [\w.-]+)*)\s*\}\}")


def variables_of(messages: Sequence[Mapping[str, str]]) -> list[str]:
    return list(dict.fromkeys(name for message in messages for name in _VARIABLE.findall(message["content"])))


def fill(messages: Sequence[Mapping[str, str]], variables: Mapping[str, Json]) -> list[dict[str, str]]:
    """One pass, so that a value that itself holds `{{name}}` stays text. A missing variable stays as written."""

    def value(found: re.Match[str]) -> str:
        return as_text(variables[found[1]]) if found[1] in variables else found[0]

    return [{"role": message["role"], "content": _VARIABLE.sub(value, message["content"])} for message in messages]
