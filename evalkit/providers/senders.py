"""Hands a request body to the official SDK, which adds the address and the credentials.

Each SDK is used by its raw path, with no retries, no automatic function calling and no continuation.
"""

import contextlib
import importlib.util
import json
import os
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

import httpx2

from evalkit.errors import EvalkitError
from evalkit.providers.codecs.base import given
from evalkit.providers.models import PROVIDERS, Model
from evalkit.trace import Json
from evalkit.transport.exchange import CURRENT, Exchange, Source, http_client
from evalkit.transport.redaction import PLACEHOLDER_KEY, Redactor

Post = Callable[[Json], Awaitable[Any]]
_BEDROCK_KEY = "AWS_BEARER_TOKEN_BEDROCK"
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


def _refuse_cloud(model: Model, *allowed: str) -> None:
    if model.cloud not in (None, *allowed):
        choices = " or ".join(map(repr, allowed))
        raise EvalkitError(
            f"{model.label}: cloud = '{model.cloud}' does not work with {model.provider}. Use {choices}."
        )


def _openai(model: Model, url: str | None, key: str | None, headers: dict[str, str]) -> Post:
    import openai

    _refuse_cloud(model, "azure", "bedrock")
    path = "/responses" if model.provider == "openai" else "/chat/completions"
    cloud = None if url == _NOWHERE else model.cloud
    shared: Json = {"http_client": http_client(), "max_retries": 0, "default_headers": headers}
    if cloud == "bedrock":
        from openai.providers import bedrock

        place = given(region=model.location, base_url=url, api_key=_bedrock_key(model, key))
        client = openai.AsyncOpenAI(provider=bedrock(**place), **shared)
    elif cloud and (address := _azure_v1_address(model)):
        key = key or os.environ.get("AZURE_OPENAI_AD_TOKEN") or model.secret("AZURE_OPENAI_API_KEY")
        with _hidden_vendor_variables():
            client = openai.AsyncOpenAI(api_key=key, base_url=address, **shared)
    elif cloud:
        azure = openai.AsyncAzureOpenAI(
            api_key=key, api_version=model.api_version, **given(azure_endpoint=url), **shared
        )
        return lambda body: azure.post(path, cast_to=httpx2.Response, body=body)
    else:
        client = openai.AsyncOpenAI(api_key=key, **given(base_url=url), **shared)
    joined = path if client.base_url.query or cloud else f"{str(client.base_url).rstrip('/')}{path}"  # only once
    return lambda body: client.post(joined, cast_to=httpx2.Response, content=_encoded(body))


def _azure_v1_address(model: Model) -> str | None:
    """Azure's current address takes no api_version. None for the dated one, which needs it."""
    address = (model.endpoint or os.environ.get("AZURE_OPENAI_ENDPOINT", "")).rstrip("/")
    if address.endswith("/openai/v1"):
        return address
    is_dated = model.api_version or os.environ.get("OPENAI_API_VERSION")
    return f"{address.removesuffix('/openai')}/openai/v1" if address and not is_dated else None


def _bedrock_key(model: Model, key: str | None) -> str | None:
    """None leaves the SDK to sign with the AWS credentials that it finds."""
    if key or os.environ.get(_BEDROCK_KEY):
        return key or model.secret(_BEDROCK_KEY)
    if importlib.util.find_spec("botocore") is None:
        raise EvalkitError(
            f"{model.label}: {_BEDROCK_KEY} is not set. Export it, or install evalkit's `bedrock` extra to sign "
            "with your AWS credentials."
        )
    return None


def _anthropic(model: Model, url: str | None, key: str | None, headers: dict[str, str]) -> Post:
    import anthropic

    _refuse_cloud(model, "vertex", "bedrock")
    shared: Json = {"base_url": url, "http_client": http_client(), "max_retries": 0, "default_headers": headers}
    if model.cloud == "vertex":
        place = given(region=model.location, project_id=model.project)
        if url == _NOWHERE:
            place = {"region": "offline", "project_id": "offline"}
        vertex = anthropic.AsyncAnthropicVertex(access_token=key, **place, **shared)
        return lambda body: vertex.post("/v1/messages", cast_to=httpx2.Response, body=dict(body))
    client: anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrockMantle
    if model.cloud and url != _NOWHERE:
        key = _bedrock_key(model, key)
        client = anthropic.AsyncAnthropicBedrockMantle(api_key=key, aws_region=model.location, **shared)
    else:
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
