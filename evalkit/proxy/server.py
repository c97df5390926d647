"""The proxy's socket, and the addresses that are live on it."""

import contextlib
import io
import logging
import secrets
import socket
import sys
import zlib
from collections.abc import AsyncIterator, Iterator

from aiohttp import web

from evalkit.errors import EvalkitError
from evalkit.proxy.client import Client, error_response
from evalkit.proxy.relay import Relay
from evalkit.proxy.routes import Route
from evalkit.proxy.upstreams import Refusal

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_BODY_MEGABYTES = 64
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_HOST = "127.0.0.1"
_QUIET = logging.getLogger("evalkit.proxy")  # a client that hangs up is no news
_QUIET.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], ConnectionError)))


class Proxy:
    """One listening socket, with an address on it for each relay."""

    def __init__(self) -> None:
        self._relays: dict[str, Relay] = {}  # by the secret at the start of their address
        self.url = ""

    @contextlib.asynccontextmanager
    async def serving(self, port: int = 0) -> AsyncIterator[None]:
        try:
            listening = socket.create_server((_HOST, port))
        except (OSError, OverflowError) as error:
            why = getattr(error, "strerror", error)
            raise EvalkitError(f"--port {port}: it cannot be used ({why}). Choose another.") from None
        self.url = f"http://{_HOST}:{listening.getsockname()[1]}"
        server = web.Server(
            self._handle, handler_cancellation=True, access_log=None, logger=_QUIET, auto_decompress=False
        )
        runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.SockSite(runner, listening).start()
            yield
        finally:
            await runner.cleanup()

    @contextlib.contextmanager
    def address_for(self, relay: Relay, *, is_secret: bool = True) -> Iterator[str]:
        secret = secrets.token_hex(16) if is_secret else "evalkit"
        self._relays[secret] = relay
        try:
            yield f"{self.url}/{secret}"
        finally:
            del self._relays[secret]

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        target, _, query = request.raw_path.partition("?")
        secret, _, path = target.removeprefix("/").partition("/")
        relay, route = self._relays.get(secret), Route.of(request.method, f"/{path}", query)
        is_from_a_page = "origin" in request.headers or request.url.host not in (_HOST, "localhost")
        if relay is None or is_from_a_page:
            return error_response("openai", 403, "This is not the address of a live trial.")
        if route is None:
            return error_response("openai", 404, "This is not a path of OpenAI's, Anthropic's or Gemini's API.")
        client = Client(request)
        try:
            if "websocket" in request.headers.get("upgrade", "").lower():
                raise Refusal("WebSockets are not served. Have the client use HTTP.")
            raw = await _body(request)
        except Refusal as reason:
            return relay.refuse(route, reason, client)
        return await relay.answer(route, raw, client)


async def _body(request: web.BaseRequest) -> bytes:
    limit, chunks, size = MAX_BODY_MEGABYTES * 2**20, [], 0
    if request.headers.get("expect", "").lower() == "100-continue" and (request.content_length or 0) <= limit:
        await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    while max(size, request.content_length or 0) <= limit and (chunk := await request.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    if max(size, request.content_length or 0) <= limit:
        raw = _decompressed(b"".join(chunks), request.headers.get("content-encoding", "").strip().lower(), limit + 1)
        if len(raw) <= limit:
            return raw
    raise Refusal(f"A request may be {MAX_BODY_MEGABYTES} MB.", 413)


def _decompressed(raw: bytes, coding: str, most: int) -> bytes:
    try:
        if coding in ("", "identity"):
            return raw
        if coding in ("gzip", "deflate"):
            return zlib.decompressobj(_GZIP_OR_ZLIB).decompress(raw, most)
        if coding == "zstd":
            return zstd.ZstdFile(io.BytesIO(raw)).read(most)
    except (zlib.error, zstd.ZstdError, EOFError):
        raise Refusal(f"The request is not compressed with {coding}, though it says so.") from None
    raise Refusal(f"The request is compressed with {coding}. Have the client use gzip, zstd or none.", 415)
