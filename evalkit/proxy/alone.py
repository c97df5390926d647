"""The proxy with no trials: it serves a developer's application, and keeps a log of what passes."""

import asyncio
import contextlib
import json
from collections.abc import Callable
from typing import TextIO

from evalkit.json_values import Json
from evalkit.models.model import Model
from evalkit.proxy.relay import Relay
from evalkit.proxy.routes import Route, variables_for
from evalkit.proxy.server import Proxy
from evalkit.proxy.strategies import applier_for
from evalkit.proxy.upstreams import Refusal, Upstreams
from evalkit.redaction.redactor import Mask, Redactor
from evalkit.redaction.streams import masked_response
from evalkit.redaction.urls import secrets_in, without_credentials
from evalkit.strategies.base import Strategy
from evalkit.text import shorten
from evalkit.traces.fingerprints import last_reply
from evalkit.traces.wire import observed_request
from evalkit.transport.exchange import Exchange, Source
from evalkit.transport.network import Network

_TIMEOUT_S = 3600  # the client has its own


class _Log:
    def __init__(
        self, network: Source, own_url: str, file: TextIO, redact: Redactor, say: Callable[[str], None]
    ) -> None:
        self.source: Source = self
        self._network, self._own_url, self._file, self._redact, self._say = network, own_url, file, redact, say
        self._mask = Mask(redact)  # one for all lines, since each repeats the history of the one before

    async def respond(self, exchange: Exchange) -> None:
        if exchange.url.replace("localhost", "127.0.0.1", 1).startswith(self._own_url + "/"):
            raise Refusal("Its own variables point back at it. Start it in a shell where they are not set.")
        await self._network.respond(exchange)

    async def before_send(self, route: Route, request: Json, exchange: Exchange) -> None:
        """Nothing is held back."""

    def after_send(self, route: Route, exchange: Exchange) -> None:
        if route.protocol and exchange.url:
            asyncio.get_running_loop().call_soon(self._keep, exchange)  # after the client has its answer

    def refused(self, route: Route, reason: Exception) -> None:
        self._say(self._redact(f"Refused: {reason}"))

    def _keep(self, exchange: Exchange) -> None:
        self._redact.learn(exchange.request_headers)
        for secret in secrets_in(exchange.url):
            self._redact.add(secret)
        request = self._mask(exchange.request_body.decode(errors="replace"))
        line = {
            "request": {"url": without_credentials(exchange.url), "body": request},
            "response": {
                "status": 599 if exchange.failure else exchange.status,
                "body": masked_response(exchange.body.decode(errors="replace"), self._mask),
            },
            "start_time": exchange.start,
            "elapsed_s": exchange.elapsed_s,
        }
        self._file.write(self._mask(json.dumps(line)) + "\n")
        self._file.flush()
        if current := observed_request(exchange):
            said = " ".join(each.text for each in current.history[last_reply(current.history)[1] :]).strip()
            lines = [f"User: {shorten(said, 200)}"] if said else []
            lines.append(f"  {exchange.elapsed_s:5.1f} s  {current.turn.brief if current.turn else current.failure}")
            self._say(self._mask("\n".join(lines)))


async def serve_alone(
    strategy: Strategy,
    model: Model | None,
    port: int,
    log: TextIO,
    *,
    on_ready: Callable[[dict[str, str]], None],
    say: Callable[[str], None],
) -> None:
    """Until it is cancelled."""
    upstreams, proxy = Upstreams(model, passes_keys=True), Proxy()
    async with contextlib.aclosing(Network(_TIMEOUT_S)) as network, proxy.serving(port):
        watcher = _Log(network, proxy.url, log, Redactor(model.secrets() if model else ()), say)
        # With a key of evalkit's own behind it, the address must not be one that any program could guess.
        has_a_key = bool(model and (model.api_key_env or model.headers or model.cloud))
        with proxy.address_for(Relay(upstreams, applier_for(strategy), watcher), is_secret=has_a_key) as address:
            on_ready(variables_for(address))
            await asyncio.Event().wait()
