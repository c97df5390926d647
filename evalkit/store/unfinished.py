"""The replies of a trial that has not ended, so that it does not buy them again if it is cut off."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from evalkit.json_values import Json
from evalkit.redaction.redactor import Mask, Redactor
from evalkit.redaction.streams import masked_response
from evalkit.store.journal import append_entries, entries_in
from evalkit.transport.exchange import Exchange, Source


class Unfinished:
    """A source that gives a kept reply to the very same request, and asks `network` for any other."""

    def __init__(self, path: Path, network: Source, redact: Redactor, case_text: Callable[[], str]) -> None:
        self._path, self._network, self._redact, self._case_text = path, network, redact, case_text
        self._kept = dict[str, Json](entries_in(path))

    async def respond(self, exchange: Exchange) -> None:
        key = hashlib.sha256(exchange.url.encode() + exchange.request_body).hexdigest()
        if kept := self._kept.pop(key, None):
            exchange.status, exchange.headers = 200, {"content-type": kept["type"]}
            for at, chunk in kept["chunks"]:
                exchange.receive(chunk.encode("latin-1"), at)
            exchange.elapsed_s = kept["elapsed_s"]
            return
        await self._network.respond(exchange)
        if exchange.succeeded and not exchange.failure and not self._holds_a_secret(exchange):
            self._keep(key, exchange)

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)

    def _holds_a_secret(self, exchange: Exchange) -> bool:
        """Such a reply cannot be kept as it is."""
        self._redact.learn(exchange.request_headers)
        mask, body = Mask.of_a_case(self._redact, self._case_text), exchange.body.decode(errors="replace")
        mask.note(exchange.request_body.decode(errors="replace"))
        return mask(masked_response(body, mask)) != body

    def _keep(self, key: str, exchange: Exchange) -> None:
        chunks = [(at, chunk.decode("latin-1")) for at, chunk in exchange.chunks]  # one may end inside a character
        reply = {"type": exchange.headers.get("content-type", ""), "chunks": chunks, "elapsed_s": exchange.elapsed_s}
        append_entries(self._path, [[key, reply]])
