"""Hands a request body to the official SDK, which adds the address and the credentials.

Each SDK is used by its raw path, with no retries, no automatic function calling and no continuation.
"""

import contextlib
import json
import os
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

import httpx2

from evalkit.errors import EvalkitError
from evalkit.providers.models import PROVIDERS, Model
from evalkit.trace import Json
from evalkit.transport.exchange import CURRENT, Exchange, Source, http_client
from evalkit.transport.redaction import PLACEHOLDER_KEY, Redactor

Post = Callable[[Json], Awaitable[Any]]
_NOWHERE = "http://offline.invalid"
_VENDOR_VARIABLES = ("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_")


class Sender:
    def __init__(self, model: Model, *, offline: bool) -> None:
        """An offline sender serves replays and the simulator, and holds no credentials."""
        key = PLACEHOLDER_KEY if offline else _key(model)
        headers = {} if offline else model.expanded_headers()
        if not all(value.isascii() and value.isprintable() for pair in headers.items() for value in pair):
            raise EvalkitError(f"{model.label}: a header holds a line break or text that is not ASCII. Remove it.")
        url = _NOWHERE if offline else model.endpoint
        build = {"openai": _openai, "anthropic": _anthropic, "google-genai": _google}[PROVIDERS[model.provider].sdk]
        # Headers, organizations and keys from the environment belong to the vendor, not to another endpoint.
        with _hidden_vendor_variables() if url and not (model.cloud and not offline) else contextlib.nullcontext():
            try:
                self._post = build(model, url, key, headers)
            except EvalkitError:
                raise
            except Exception as error:
                why = Redactor(model.secrets())(str(error))
                raise EvalkitError(f"{model.label}: the SDK could not be set up. {why}") from None

    async def send(self, body: Json, source: Source, exchange: Exchange) -> None:
        """Make one attempt. Whatever the server did is on the exchange."""
        token = CURRENT.set((source, exchange))
        try:
            await self._post(body)
        except Exception as error:
            if not (exchange.failure or (exchange.status and not exchange.succeeded)):
                raise error.__cause__ or error from None
        finally:
            CURRENT.reset(token)


def _key(model: Model) -> str | None:
    """None leaves the SDK to find its own credentials."""
    if model.api_key_env:
        return model.secret(model.api_key_env)
    if model.cloud:
        return None
    if model.endpoint:
        return PLACEHOLDER_KEY
    variables = PROVIDERS[model.provider].key_variables
    for variable in variables:
        if os.environ.get(variable, "").strip():
            return model.secret(variable)
    raise EvalkitError(
        f"{model.label}: {' or '.join(variables)} is not set. Export it, or try `evalkit demo`, which needs no key."
    )


@contextlib.contextmanager
def _hidden_vendor_variables() -> Iterator[None]:
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(_VENDOR_VARIABLES)}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _encoded(body: Json) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


def _refuse_cloud(model: Model, allowed: str) -> None:
    if model.cloud not in (None, allowed):
        raise EvalkitError(
            f"{model.label}: cloud = '{model.cloud}' does not work with {model.provider}. Use '{allowed}'."
        )


def _openai(model: Model, url: str | None, key: str | None, headers: dict[str, str]) -> Post:
    import openai

    _refuse_cloud(model, "azure")
    path = "/responses" if model.provider == "openai" else "/chat/completions"
    shared: Json = {"api_key": key, "http_client": http_client(), "max_retries": 0, "default_headers": headers}
    if model.cloud:
        version = model.api_version or ("offline" if url == _NOWHERE else None)
        shared |= {"api_version": version} | ({"azure_endpoint": url} if url else {})
        azure = openai.AsyncAzureOpenAI(**shared)
        return lambda body: azure.post(path, cast_to=httpx2.Response, body=body)
    shared |= {"base_url": url} if url else {}
    client = openai.AsyncOpenAI(**shared)
    address = f"{str(client.base_url).rstrip('/')}{path}" if not client.base_url.query else path  # joined once
    return lambda body: client.post(address, cast_to=httpx2.Response, content=_encoded(body))


def _anthropic(model: Model, url: str | None, key: str | None, headers: dict[str, str]) -> Post:
    import anthropic

    _refuse_cloud(model, "vertex")
    shared: Json = {"base_url": url, "http_client": http_client(), "max_retries": 0, "default_headers": headers}
    if model.cloud:
        place: Json = {
            name: value for name, value in (("region", model.location), ("project_id", model.project)) if value
        }
        if url == _NOWHERE:
            place = {"region": "offline", "project_id": "offline"}
        vertex = anthropic.AsyncAnthropicVertex(access_token=key, **place, **shared)
        return lambda body: vertex.post("/v1/messages", cast_to=httpx2.Response, body=dict(body))
    client = anthropic.AsyncAnthropic(api_key=key, **shared)
    return lambda body: client.post("/v1/messages", cast_to=httpx2.Response, content=_encoded(body))


def _google(model: Model, url: str | None, key: str | None, headers: dict[str, str]) -> Post:
    from google import genai
    from google.genai import types

    _refuse_cloud(model, "vertex")
    # Only v1beta has every model, the `-latest` aliases and previews among them.
    default_version = None if model.cloud or os.environ.get("GOOGLE_GENAI_API_VERSION") else "v1beta"
    options = types.HttpOptions(
        base_url=url,
        api_version=model.api_version or default_version,
        headers=headers or None,
        httpx_async_client=http_client(),
        retry_options=types.HttpRetryOptions(attempts=1),
    )
    place: Json = {"project": model.project, "location": model.location} if model.cloud else {}
    if model.cloud and model.project and key:
        from google.oauth2.credentials import Credentials

        place["credentials"], key = Credentials(key), None  # type: ignore[no-untyped-call]
    client = genai.Client(enterprise=bool(model.cloud), api_key=key, http_options=options, **place)
    path = "interactions"
    if model.provider == "gemini":
        collection = "publishers/google/models/" if model.cloud else "models/"
        named = model.name.startswith(("models/", "tunedModels/", "projects/", "publishers/"))
        method = "streamGenerateContent?alt=sse" if model.settings.stream else "generateContent"
        path = f"{'' if named else collection}{model.name}:{method}"
    # The public methods spend 1 to 10 ms of the event loop per request on rebuilding types, which would end up in
    # other trials' latency. They all finish in this call, and a test holds the two to the same request.
    return lambda body: client.aio._api_client.async_request("post", path, dict(body))
