"""Where the proxy sends a request, and with whose key. Only the user's own settings decide that, never a request."""

import json
import os
import re
from typing import Protocol

from evalkit.json_values import Json, merged
from evalkit.messages import Request
from evalkit.models.hosts import NOWHERE
from evalkit.models.model import Model, Settings, request_body
from evalkit.models.providers import VENDORS, key_variable, url_in_the_environment
from evalkit.models.senders import Sender, key_of
from evalkit.proxy.routes import Route
from evalkit.redaction.values import PLACEHOLDER_KEY
from evalkit.transport.exchange import Exchange, Source

_CLIENTS_KEYS = ("authorization", "x-api-key", "x-goog-api-key", "api-key", "cookie")
_VENDORS_OWN = ("openai-organization", "openai-project", "x-goog-user-project")
_KEY_HEADERS = {"openai": "authorization", "anthropic": "x-api-key", "gemini": "x-goog-api-key"}


class Refusal(Exception):
    """The proxy answers the request itself, with an error."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class Upstream(Protocol):
    """Where one vendor's requests go."""

    async def send(self, route: Route, exchange: Exchange, source: Source) -> None:
        """The exchange has the client's method, headers and body."""


class _Direct:
    def __init__(self, url: str, own_headers: dict[str, str] | None, model: Model | None = None) -> None:
        """With no headers of its own, it passes on the client's key."""
        self._url, self._own_headers, self._model = url.rstrip("/"), own_headers, model

    async def send(self, route: Route, exchange: Exchange, source: Source) -> None:
        query, model = route.query, self._model
        if self._own_headers is not None:
            dropped = (*_CLIENTS_KEYS, *(_VENDORS_OWN if model and model.endpoint else ()))
            kept = {name: value for name, value in exchange.request_headers.items() if name not in dropped}
            exchange.request_headers, query = kept | self._own_headers, route.query_without_key
        url, default_version = self._url, {"anthropic": "v1", "gemini": "v1beta"}.get(route.vendor)
        if default_version and not re.search(r"/v\d\w*$", url):
            url += f"/{(model and model.api_version) or route.version or default_version}"
        exchange.url = f"{url}/{route.with_model(model.name) if model else route.path}{f'?{query}' if query else ''}"
        await source.respond(exchange)


class _Cloud:
    """Its SDK signs the request, and may move the model's name into the address."""

    def __init__(self, model: Model) -> None:
        streaming = model.model_copy(update={"settings": model.settings.model_copy(update={"stream": True})})
        self._senders = {False: Sender(model, offline=False), True: Sender(streaming, offline=False)}

    async def send(self, route: Route, exchange: Exchange, source: Source) -> None:
        if route.protocol is None:
            raise Refusal("Only a model's turns can be sent on to a cloud.", 404)
        betas = {name: value for name, value in exchange.request_headers.items() if name == "anthropic-beta"}

        class WithBetas:
            async def respond(self, exchange: Exchange) -> None:
                exchange.request_headers |= betas
                await source.respond(exchange)

        await self._senders["stream" in route.path].send(json.loads(exchange.request_body), WithBetas(), exchange)


def _key_header(vendor: str, key: str) -> dict[str, str]:
    if vendor == "openai" or key == os.environ.get("ANTHROPIC_AUTH_TOKEN", "").strip():
        return {"authorization": f"Bearer {key}"}
    return {_KEY_HEADERS[vendor]: key}


def _usual_url(vendor: str) -> str:
    stated = (os.environ.get(name) for name in VENDORS[vendor].url_variables)
    return next(filter(None, stated), VENDORS[vendor].default_url)


class Upstreams:
    """Chooses the upstream for each request."""

    def __init__(self, model: Model | None, *, offline: bool = False, passes_keys: bool = False) -> None:
        """With no model, requests go where the agent would have sent them. Raises EvalkitError for a missing key."""
        self.model, self._offline, self._passes_keys = model, offline or bool(model and model.simulated), passes_keys
        self._by_vendor: dict[str, Upstream] = {model.vendor: self._of_the_model(model)} if model else {}
        self._settings = _stated_settings(model) if model else {}

    def _of_the_model(self, model: Model) -> Upstream:
        vendor = model.vendor
        if self._offline:
            return _Direct(NOWHERE, {}, model)
        if model.cloud:
            return _Cloud(model)
        url = model.endpoint or url_in_the_environment(vendor)
        if self._passes_keys and not (model.api_key_env or model.endpoint or model.headers):
            return _Direct(url or VENDORS[vendor].default_url, None, model)
        headers = {name.lower(): value for name, value in model.expanded_headers().items()}
        return _Direct(url or VENDORS[vendor].default_url, _key_header(vendor, key_of(model) or "") | headers, model)

    def of(self, route: Route) -> Upstream:
        """Raises Refusal."""
        model = self.model
        if model and route.protocol and route.protocol is not model.protocol:
            raise Refusal(
                f"The agent speaks {route.protocol.name}, and {model.label} speaks {model.protocol.name}. Nothing is "
                f"translated, so name a model such as {route.protocol.provider}:NAME."
            )
        if route.vendor not in self._by_vendor:
            self._by_vendor[route.vendor] = self._usual(route.vendor)
        return self._by_vendor[route.vendor]

    def _usual(self, vendor: str) -> Upstream:
        if self._offline or self._passes_keys:
            return _Direct(NOWHERE, {}) if self._offline else _Direct(_usual_url(vendor), None)
        variables, key = VENDORS[vendor].key_variables, os.environ.get(key_variable(vendor) or "", "").strip()
        if not key and _usual_url(vendor) == VENDORS[vendor].default_url:
            raise Refusal(f"The agent calls {vendor}, and {' or '.join(variables)} is not set. Export it.", 401)
        return _Direct(_usual_url(vendor), _key_header(vendor, key or PLACEHOLDER_KEY))

    def for_the_model(self, route: Route, body: Json) -> Json:
        """With its name, and the settings that the user gave. The same object if that changes nothing."""
        model = self.model
        if model is None or route.vendor != model.vendor:
            return body
        is_about_the_model = route.protocol or route.path.endswith(("count_tokens", "input_tokens"))
        changes = {"model": model.name} if is_about_the_model and body.get("model", model.name) != model.name else {}
        if route.protocol:
            changes |= self._settings
        if changes.keys() & {"max_tokens", "max_completion_tokens"}:
            body = {name: value for name, value in body.items() if name not in ("max_tokens", "max_completion_tokens")}
        return merged(body, changes) if changes else body


def _stated_settings(model: Model) -> Json:
    usual = request_body(Request([]), model.model_copy(update={"settings": Settings()}))
    return {name: value for name, value in request_body(Request([]), model).items() if usual.get(name) != value}
