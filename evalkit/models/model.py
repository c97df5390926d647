"""What a model is: a provider, a name, an endpoint, and the settings that shape its conversations."""

import os
import re
from dataclasses import replace
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from evalkit.errors import EvalkitError, suggest
from evalkit.json_values import Json, merged
from evalkit.messages import Request
from evalkit.models.providers import PROVIDERS, VENDORS, key_variable, url_in_the_environment
from evalkit.protocols.codec import Codec
from evalkit.protocols.protocol import VendorName, WireProtocol
from evalkit.redaction.redactor import found_in_settings, is_credential
from evalkit.redaction.urls import public_label, secrets_in
from evalkit.trial import DEFAULT_MAX_TURNS

SIMULATOR = "sim"


class Settings(BaseModel):
    """Everything besides the case and the strategy that can change what a trial sends or measures."""

    model_config = ConfigDict(extra="forbid")

    stream: bool = False
    max_turns: int = Field(DEFAULT_MAX_TURNS, ge=1)
    tool_mode: Literal["parallel", "sequential", "eager"] = "parallel"
    reply_order: Literal["call", "completion"] = "call"
    strict: bool = False
    max_output_tokens: int | None = Field(None, ge=1)
    temperature: float | None = Field(None, ge=0)
    reasoning_effort: str | None = None
    extra_body: Json = {}


class Price(BaseModel):
    """US dollars per million tokens, and per thousand of the searches that a vendor runs."""

    model_config = ConfigDict(extra="forbid")

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)
    search: float | None = Field(None, ge=0)


class Access(BaseModel):
    """How a model is reached and billed."""

    model_config = ConfigDict(extra="forbid")

    api_key_env: str | None = None
    headers: dict[str, str] = {}
    cloud: Literal["azure", "vertex", "bedrock"] | None = None
    project: str | None = None
    location: str | None = None
    api_version: str | None = None
    price: Price | None = None
    note: str | None = None


class Model(Access):
    """One model as a run reaches it."""

    label: str  # as typed, less any key in its address
    provider: str
    name: str
    endpoint: str | None = None
    compatible_host: bool = False
    settings: Settings = Settings()
    behind_agent: bool = False  # the user's own agent writes the requests. With no name, it also chooses the model

    @property
    def protocol(self) -> WireProtocol:
        return PROVIDERS[self.provider].protocol

    @property
    def codec(self) -> Codec:
        return self.protocol.codec

    @property
    def vendor(self) -> VendorName:
        return self.protocol.vendor

    @property
    def simulated(self) -> bool:
        return self.endpoint == SIMULATOR

    @property
    def host(self) -> str:
        """Models with the same host share its concurrency and rate limits."""
        url = self.endpoint or url_in_the_environment(self.vendor)
        return urlsplit(url).netloc or url if url else f"{self.cloud or ''}{self.vendor}"

    def stored(self) -> Json:
        """What may be written to a file: no header, and no variable whose value a replay could be made to send."""
        stored = self.model_dump(exclude_defaults=True, exclude={"headers", "api_key_env"})
        return stored | {"settings": dict(self.settings)}  # in full, so that a new default cannot change an old run

    def expanded_headers(self) -> dict[str, str]:
        return {name: _VARIABLE.sub(lambda found: self.secret(found[1]), value) for name, value in self.headers.items()}

    def own_keys(self) -> list[str]:
        """The values of the variables that it names."""
        names = [
            self.api_key_env or "",
            *(name for value in self.headers.values() for name in _VARIABLE.findall(value)),
        ]
        return [os.environ.get(name, "") for name in names]

    def secrets(self) -> list[str]:
        typed = (value for name, value in self.headers.items() if is_credential(name))
        in_the_body = found_in_settings(self.settings.extra_body)
        return [*self.own_keys(), *typed, *in_the_body, *secrets_in(self.endpoint or "")]

    def secret(self, variable: str) -> str:
        value = os.environ.get(variable, "").strip()
        if not value:
            shown = variable if re.fullmatch(r"[A-Z][A-Z0-9_]*", variable) else "the variable that should hold its key"
            raise EvalkitError(f"{self.label}: {shown} is not set. Give a variable's name, not a key, and export it.")
        if not (value.isascii() and value.isprintable()):
            raise EvalkitError(f"{self.label}: {variable} holds characters that no key has. Copy the key again.")
        return value


def _without_access(stored: Any) -> Any:
    # A file must never be able to name a variable whose value would then be sent somewhere.
    return stored | {"headers": {}, "api_key_env": None} if isinstance(stored, dict) else stored


StoredModel = Annotated[Model, BeforeValidator(_without_access), PlainSerializer(Model.stored)]
_ADDRESS_WITHOUT_SCHEME = re.compile(r"@(localhost|\d+(\.\d+){3}|[\w.-]+:\d+(/|$)|[\w-]+\.[a-z.-]+/)")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SPEC = re.compile(r"(?P<provider>[^:@]*)(?::(?P<name>.*?))?(?:@(?P<endpoint>sim|(?i:https?)://.*))?", re.DOTALL)


AS_THE_AGENT_SENDS = "agent"  # the label where no model was named


def parse_model(spec: str, *, label: str | None = None, access: Access | None = None) -> Model:
    """Read PROVIDER:NAME[@ENDPOINT]."""
    parts = _SPEC.fullmatch(spec.strip())
    if parts is None or _ADDRESS_WITHOUT_SCHEME.search(parts["name"] or ""):
        raise EvalkitError(
            "A model is PROVIDER:NAME[@ENDPOINT], where ENDPOINT is 'sim' or starts with http:// or https://."
        )
    provider = PROVIDERS.get(parts["provider"].lower())
    if provider is None:
        hint = suggest(parts["provider"], PROVIDERS)
        raise EvalkitError(f"Unknown provider '{parts['provider']}'. {hint} A model is PROVIDER:NAME[@ENDPOINT].")
    endpoint = parts["endpoint"] or provider.default_endpoint
    if endpoint and endpoint != SIMULATOR:
        _check_url(endpoint)
    name = parts["name"] or ("parallel" if endpoint == SIMULATOR else None if endpoint else provider.default_model)
    if not name:
        raise EvalkitError(
            f"{spec}: name the model, as in {parts['provider']}:NAME{'@URL' if parts['endpoint'] else ''}."
        )
    access = access or Access()
    url = endpoint or url_in_the_environment(provider.protocol.vendor)
    return Model(
        **dict(access),
        label=public_label(label or spec),
        provider=parts["provider"].lower(),
        name=name,
        endpoint=endpoint,
        compatible_host=bool(url)
        and not access.cloud
        and not re.search(r"\.(openai|anthropic|azure)\.com/?", str(url)),
    )


def _check_url(endpoint: str) -> None:
    try:
        url = urlsplit(endpoint)
        valid = bool(url.hostname) and url.port != 0 and not re.search(r"\s", endpoint)
    except ValueError:
        valid = False
    if not valid:
        raise EvalkitError("An endpoint is not a valid URL. Write it like http://127.0.0.1:8000/v1.")
    if url.username or url.password or url.query:
        # The model is written to reports as typed.
        raise EvalkitError(
            f"The endpoint at {url.hostname} holds credentials or a query. Use --api-key-env NAME instead."
        )


def gpt_version(name: str) -> float:
    """0 for any other model. Azure writes 3.5 as 35, and Bedrock puts the vendor first."""
    version = re.match(r"(?:openai\.)?gpt-(\d(?:\.\d+)?)(?:-|$)", name)
    return float(version[1]) if version else 0.0


def with_settings(model: Model, settings: Settings) -> Model:
    """Add what the vendor requires, and refuse what it is known to refuse."""
    on_vendor = not model.compatible_host
    if on_vendor and model.provider == "anthropic" and settings.temperature is not None:
        raise EvalkitError(
            f"{model.label}: Anthropic's API no longer takes a temperature. Leave it out for this model."
        )
    if settings.tool_mode == "eager" and not settings.stream:
        settings = settings.model_copy(update={"stream": True})
    if on_vendor and model.provider == "openai-chat" and gpt_version(model.name) >= 5.6:
        # These models refuse function tools on Chat Completions at any other effort.
        settings = settings.model_copy(update={"reasoning_effort": settings.reasoning_effort or "none"})
    return model.model_copy(update={"settings": settings})


def models_with_keys() -> list[str]:
    return [f"{name}:{PROVIDERS[name].default_model}" for name in VENDORS if key_variable(name)]


def request_body(request: Request, model: Model) -> Json:
    """With the model's settings, in its protocol."""
    settings = model.settings
    request = replace(
        request,
        model=model.name,
        stream=settings.stream,
        max_output_tokens=settings.max_output_tokens,
        temperature=settings.temperature,
        reasoning_effort=settings.reasoning_effort,
        compatible_host=model.compatible_host,
    )
    return merged(model.codec.write_request(request), settings.extra_body)
