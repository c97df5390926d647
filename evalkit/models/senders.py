"""Hands a request body to the official SDK, which adds the address and the credentials.

Each SDK is used by its raw path, with no retries, no automatic function calling and no continuation. That still takes
a quarter of a run's CPU. So with a fixed key, once it has wrapped two bodies alike, the rest get the same without it.
"""

import contextlib
import json
from collections.abc import Awaitable, Callable
from typing import Any

import httpx2

from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.models.hosts import NOWHERE, Host, hidden_vendor_variables, host_of
from evalkit.models.model import Model
from evalkit.models.providers import VENDORS, key_variable
from evalkit.redaction.redactor import Redactor
from evalkit.redaction.values import PLACEHOLDER_KEY
from evalkit.transport.exchange import CURRENT, Exchange, Source

Post = Callable[[Json], Awaitable[Any]]
Envelope = tuple[str, dict[str, str]]  # a request's address and headers


class Sender:
    """One model's SDK client."""

    def __init__(self, model: Model, *, offline: bool) -> None:
        """An offline sender serves replays and the simulator, and holds no credentials."""
        key = PLACEHOLDER_KEY if offline else key_of(model)
        headers = {} if offline else model.expanded_headers()
        if not all(value.isascii() and value.isprintable() for pair in headers.items() for value in pair):
            raise EvalkitError(f"{model.label}: a header holds a line break or text that is not ASCII. Remove it.")
        url = NOWHERE if offline else model.endpoint
        build, self._encode = _BY_VENDOR[model.vendor]
        self._has_a_fixed_key = not model.cloud  # a cloud signs each request, or renews its token
        self._last: tuple[Envelope, bytes] | None = None
        self._envelope: Envelope | None = None
        # Headers, organizations and keys from the environment belong to the vendor, not to another endpoint.
        with hidden_vendor_variables() if url and not (model.cloud and not offline) else contextlib.nullcontext():
            try:
                self._post = build(model, host_of(model, offline=offline)(model, url, key, headers))
            except EvalkitError:
                raise
            except Exception as error:
                why = Redactor(model.secrets())(str(error))
                raise EvalkitError(f"{model.label}: the SDK could not be set up. {why}") from None

    async def send(self, body: Json, source: Source, exchange: Exchange) -> None:
        """Make one attempt. Whatever the server did is on the exchange."""
        if self._envelope:
            (exchange.url, headers), exchange.request_body = self._envelope, self._encode(body)
            exchange.request_headers = headers | {"content-length": str(len(exchange.request_body))}
            await source.respond(exchange)
            return
        token = CURRENT.set((source, exchange))
        try:
            await self._post(body)
        except Exception as error:
            if not (exchange.failure or (exchange.status and not exchange.succeeded)):
                raise error.__cause__ or error from None
        finally:
            CURRENT.reset(token)
        if self._has_a_fixed_key and exchange.succeeded and exchange.request_body == self._encode(body):
            envelope = exchange.url, exchange.request_headers | {"content-length": ""}
            if self._last and self._last[0] == envelope and self._last[1] != exchange.request_body:
                self._envelope = envelope
            self._last = envelope, exchange.request_body


def key_of(model: Model) -> str | None:
    """None leaves the SDK to find its own credentials."""
    if model.api_key_env:
        return model.secret(model.api_key_env)
    if model.cloud:
        return None
    if model.endpoint:
        return PLACEHOLDER_KEY
    if variable := key_variable(model.vendor):
        return model.secret(variable)
    variables = VENDORS[model.vendor].key_variables
    raise EvalkitError(
        f"{model.label}: {' or '.join(variables)} is not set. Export it, or try `evalkit demo`, which needs no key."
    )


def _path_for(model: Model, name: str) -> str:
    protocol = model.protocol
    return ((model.settings.stream and protocol.stream_path) or protocol.path).format(model=name)


def _poster(client: Any, path: str, host: Host) -> Post:
    if host.reads_the_body:
        return lambda body: client.post(path, cast_to=httpx2.Response, body=dict(body))
    return lambda body: client.post(path, cast_to=httpx2.Response, content=_compact(body))


def _compact(body: Json) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


def _openai(model: Model, host: Host) -> Post:
    client, path = host.openai(), _path_for(model, model.name)
    joined = path if client.base_url.query or model.cloud else f"{str(client.base_url).rstrip('/')}{path}"  # only once
    return _poster(client, joined, host)


def _anthropic(model: Model, host: Host) -> Post:
    return _poster(host.anthropic(), _path_for(model, model.name), host)


def _google(model: Model, host: Host) -> Post:
    collection = "publishers/google/models/" if model.cloud else "models/"
    is_a_full_name = model.name.startswith(("models/", "tunedModels/", "projects/", "publishers/"))
    client, path = host.google(), _path_for(model, model.name if is_a_full_name else collection + model.name)
    # The public methods spend 1 to 10 ms of the event loop per request on rebuilding types, which would end up in
    # other trials' latency. They all finish in this call, and a test holds the two to the same request.
    return lambda body: client.aio._api_client.async_request("post", path, dict(body))


_BY_VENDOR: dict[str, tuple[Callable[[Model, Host], Post], Callable[[Json], bytes]]] = {
    "openai": (_openai, _compact),
    "anthropic": (_anthropic, _compact),
    "gemini": (_google, lambda body: json.dumps(body).encode()),
}
