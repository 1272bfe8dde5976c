"""Credentials that this process has seen, so that no output repeats one."""

import os

TELA_CREDENTIALS = ("TELA_API_KEY", "TELA_JWT", "TELA_USAGE_TOKEN")
_SHORTEST = 8  # local model servers take placeholders such as "none", which are also ordinary words
_stored: set[str] = set()


def remember(secret: str) -> None:
    _stored.add(secret)


def known() -> list[str]:
    secrets = _stored | {os.environ.get(name, "").strip() for name in (*TELA_CREDENTIALS, "OPENAI_API_KEY")}
    return sorted((secret for secret in secrets if len(secret) >= _SHORTEST), key=len, reverse=True)


def redact(text: str) -> str:
    for secret in known():
        text = text.replace(secret, "[hidden]")
    return text
