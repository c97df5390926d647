"""Where a model is served. A host makes an SDK's client with its address and credentials, and knows no protocol."""

import contextlib
import importlib.util
import os
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from evalkit.errors import EvalkitError
from evalkit.json_values import Json, given
from evalkit.models.model import Model
from evalkit.transport.exchange import http_client

NOWHERE = "http://offline.invalid"
_BEDROCK_KEY = "AWS_BEARER_TOKEN_BEDROCK"
_VENDOR_VARIABLES = ("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_")


@contextlib.contextmanager
def hidden_vendor_variables() -> Iterator[None]:
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(_VENDOR_VARIABLES)}
    try:
        yield
    finally:
        os.environ.update(hidden)


@dataclass
class Host:
    """The vendor itself, or an endpoint that speaks as it does."""

    model: Model
    url: str | None
    key: str | None  # None leaves the SDK to find its own credentials
    headers: dict[str, str]
    reads_the_body: bool = False  # its client moves the model's name into the address
    vendors: ClassVar[tuple[str, ...]] = ("openai", "anthropic", "gemini")
    changes_the_request: ClassVar[bool] = False  # so that a replay needs its client too

    @property
    def _shared(self) -> Json:
        return {"http_client": http_client(), "max_retries": 0, "default_headers": self.headers}

    def openai(self) -> Any:
        import openai

        return openai.AsyncOpenAI(api_key=self.key, **given(base_url=self.url), **self._shared)

    def anthropic(self) -> Any:
        import anthropic

        return anthropic.AsyncAnthropic(api_key=self.key, base_url=self.url, **self._shared)

    def google(self) -> Any:
        # Only v1beta has every model, the `-latest` aliases and previews among them.
        version = None if os.environ.get("GOOGLE_GENAI_API_VERSION") else "v1beta"
        # The SDK loads every certificate for clients of its own, which never connect. This one trusts nobody.
        unused = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls = {"client_args": {"verify": unused}, "async_client_args": {"ssl": unused}}
        return self._google(version, tls, enterprise=False, api_key=self.key)

    def _google(self, default_version: str | None, tls: Json, **access: Any) -> Any:
        from google import genai
        from google.genai import types

        options = types.HttpOptions(
            base_url=self.url,
            api_version=self.model.api_version or default_version,
            headers=self.headers or None,
            httpx_async_client=http_client(),
            retry_options=types.HttpRetryOptions(attempts=1),
            **tls,
        )
        return genai.Client(http_options=options, **access)


class Azure(Host):
    """Azure OpenAI, by its current address or its dated one."""

    vendors = ("openai",)

    def openai(self) -> Any:
        import openai

        if address := self._current_address():
            key = self.key or os.environ.get("AZURE_OPENAI_AD_TOKEN") or self.model.secret("AZURE_OPENAI_API_KEY")
            with hidden_vendor_variables():
                return openai.AsyncOpenAI(api_key=key, base_url=address, **self._shared)
        self.reads_the_body = True
        return openai.AsyncAzureOpenAI(
            api_key=self.key, api_version=self.model.api_version, **given(azure_endpoint=self.url), **self._shared
        )

    def _current_address(self) -> str | None:
        """It takes no api_version. None for the dated one, which needs it."""
        address = (self.url or os.environ.get("AZURE_OPENAI_ENDPOINT", "")).rstrip("/")
        if address.endswith("/openai/v1"):
            return address
        is_dated = self.model.api_version or os.environ.get("OPENAI_API_VERSION")
        return f"{address.removesuffix('/openai')}/openai/v1" if address and not is_dated else None


class Bedrock(Host):
    """Amazon Bedrock's Mantle endpoint."""

    vendors = ("openai", "anthropic")

    def openai(self) -> Any:
        import openai
        from openai.providers import bedrock

        place = given(region=self.model.location, base_url=self.url, api_key=self._key())
        return openai.AsyncOpenAI(provider=bedrock(**place), **self._shared)

    def anthropic(self) -> Any:
        import anthropic

        return anthropic.AsyncAnthropicBedrockMantle(
            api_key=self._key(), aws_region=self.model.location, base_url=self.url, **self._shared
        )

    def _key(self) -> str | None:
        """None leaves the SDK to sign with the AWS credentials that it finds."""
        if self.key or os.environ.get(_BEDROCK_KEY):
            return self.key or self.model.secret(_BEDROCK_KEY)
        if importlib.util.find_spec("botocore") is None:
            raise EvalkitError(
                f"{self.model.label}: {_BEDROCK_KEY} is not set. Export it, or install evalkit's `bedrock` extra to "
                "sign with your AWS credentials."
            )
        return None


class Vertex(Host):
    """Google's Vertex AI."""

    vendors = ("anthropic", "gemini")
    changes_the_request = True

    def anthropic(self) -> Any:
        import anthropic

        place = given(region=self.model.location, project_id=self.model.project)
        if self.url == NOWHERE:
            place = {"region": "offline", "project_id": "offline"}
        self.reads_the_body = True
        return anthropic.AsyncAnthropicVertex(access_token=self.key, base_url=self.url, **place, **self._shared)

    def google(self) -> Any:
        from google.oauth2.credentials import Credentials

        access: Json = {"api_key": self.key}
        if self.model.project and self.key:
            access = {"credentials": Credentials(self.key)}  # type: ignore[no-untyped-call]
        return self._google(
            None, {}, enterprise=True, project=self.model.project, location=self.model.location, **access
        )


_CLOUDS: dict[str, type[Host]] = {"azure": Azure, "vertex": Vertex, "bedrock": Bedrock}


def host_of(model: Model, *, offline: bool) -> type[Host]:
    vendor, host = model.vendor, _CLOUDS[model.cloud] if model.cloud else Host
    if vendor not in host.vendors:
        choices = " or ".join(repr(name) for name, cloud in _CLOUDS.items() if vendor in cloud.vendors)
        raise EvalkitError(
            f"{model.label}: cloud = '{model.cloud}' does not work with {model.provider}. Use {choices}."
        )
    return Host if offline and not host.changes_the_request else host
