"""Where each MCP server is, and the headers that go to it alone."""

import os
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, field

from evalkit.errors import EvalkitError
from evalkit.redaction.redactor import is_credential
from evalkit.redaction.urls import secrets_in, without_credentials

_HEADER = re.compile(r"(?:(?P<url>https?://\S+)\s+)?(?P<name>[\w-]+):\s*(?P<value>.+)", re.ASCII)
_LIKE_A_KEY = re.compile(r"(?=.*\d)\S{16,}")
_EXAMPLE = "'Authorization: Bearer ${TOKEN}'"


@dataclass
class McpAddress:
    """How to reach one server."""

    target: str  # a command or a URL
    headers: dict[str, str] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)

    @property
    def is_url(self) -> bool:
        return self.target.lower().startswith(("http://", "https://"))

    def __str__(self) -> str:
        return without_credentials(self.target) if self.is_url else self.target


def mcp_addresses(targets: Sequence[str], headers: Sequence[str]) -> list[McpAddress]:
    addresses = [McpAddress(target.strip()) for target in targets]
    over_http = [address for address in addresses if address.is_url]
    for address in over_http:
        address.secrets += secrets_in(address.target)
    for header in headers:
        if not (parts := _HEADER.fullmatch(header.strip())):  # it is not quoted, since it may hold a key
            raise EvalkitError(f"--mcp-header: that is not a header. Write it like {_EXAMPLE}, in single quotes.")
        meant = [address for address in over_http if parts["url"] in (None, address.target)]
        if len(meant) != 1:
            fix = "Put its server's URL and a space before it." if meant else "Name its server with --mcp URL."
            raise EvalkitError(f"--mcp-header {parts['name']}: it must go to exactly one server. {fix}")
        template = string.Template(parts["value"])
        values = {name: _variable(name, parts["name"]) for name in template.get_identifiers()}
        value = meant[0].headers[parts["name"]] = template.safe_substitute(values)
        if not (value.isascii() and value.isprintable()):
            raise EvalkitError(f"--mcp-header {parts['name']}: it is not one line of ASCII. Check its value.")
        # A tenant's name may also be in a prompt, which its removal would spoil.
        for name, secret in values.items() or [("", value.split()[-1])]:
            if is_credential(f"{parts['name']} {name}") or _LIKE_A_KEY.fullmatch(secret):
                meant[0].secrets.append(secret)
    return addresses


def _variable(name: str, header: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise EvalkitError(f"--mcp-header {header}: the variable {name} is not set. Export it.")
    return value
