"""Gives a vendor's client that applies a fix."""

import copy
import os
import sys
from typing import Any, TypeVar, cast

from evalkit.shipped.fix import Fix, log

C = TypeVar("C")


def wrapped(client: C, fix: Fix) -> C:
    """`client` stays as it is, and shares its connections with the new one."""
    if os.environ.get("EVALKIT_FIX", "").lower() == "off":
        return client
    packages = {each.__module__.partition(".")[0] for each in type(client).__mro__}
    if "google" in packages and hasattr(client, "_api_client"):
        return cast(C, _googles(client, fix))
    if not (vendors := packages & {"openai", "anthropic"}) or not hasattr(client, "with_options"):
        raise TypeError(f"wrap takes a client of openai, anthropic or google-genai, not {type(client).__name__}.")
    own: Any = client
    if _has_it_already(own._client, fix):
        return client
    return cast(C, own.with_options(http_client=through(own._client, fix, vendors.pop())))


def through(inner: Any, fix: Fix, vendor: str) -> Any:
    """An HTTP client with the settings and the connections of `inner`, which stays as it is."""
    base = next(each for each in type(inner).__mro__ if each.__module__.partition(".")[0] in ("httpx", "httpx2"))
    http, close = sys.modules[base.__module__.partition(".")[0]], "aclose" if hasattr(base, "aclose") else "close"
    members = {
        "send": staticmethod(fix.sender(http, inner, vendor)),
        close: getattr(inner, close),
        "applies_a_fix": fix,
    }
    outer: Any = object.__new__(type("Fixed", (base,), members))
    outer.__dict__ = inner.__dict__
    return outer


def _has_it_already(http_client: Any, fix: Fix) -> bool:
    if (applied := getattr(http_client, "applies_a_fix", None)) not in (None, fix):
        raise ValueError(
            "This client has another fix. Ship the two as one strategy, A+B, so that they are tested together."
        )
    return applied is fix


def _googles(client: Any, fix: Fix) -> Any:
    """It has no public way to be copied."""
    if _has_it_already(client._api_client._httpx_client, fix):
        return client
    if client._api_client._use_google_auth_sync() or client._api_client._async_httpx_client is None:
        log.warning("This client uses mutual TLS, and goes without the fix.")
        return client
    api = copy.copy(client._api_client)
    api._httpx_client = through(api._httpx_client, fix, "gemini")
    api._async_httpx_client = through(api._async_httpx_client, fix, "gemini")
    own = {"httpx_client": api._httpx_client, "httpx_async_client": api._async_httpx_client}
    api._http_options = api._http_options.model_copy(update=own)  # or it would send by aiohttp
    api.unwrapped = client  # which closes its connections when it is collected
    if not hasattr(client, "aio"):
        return type(client)(api)
    new = copy.copy(client)
    new._api_client, new._models, new._aio = api, type(client.models)(api), type(client.aio)(api)
    return new
