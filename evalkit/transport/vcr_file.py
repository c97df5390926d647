"""A cassette is one trial: a vcrpy file in JSON, with timings in each response and the rest in its metadata."""

import io
import itertools
import json
from dataclasses import dataclass, replace
from http.client import responses as reason_phrases
from pathlib import Path
from typing import Self

from evalkit.errors import EvalkitError
from evalkit.files import read_text
from evalkit.json_values import Json
from evalkit.redaction.redactor import Mask
from evalkit.redaction.streams import masked_response
from evalkit.redaction.urls import without_credentials
from evalkit.transport.exchange import Exchange

CASSETTE_FORMAT = 3
MAX_MEGABYTES = 256
_KEPT_REQUEST_HEADERS = ("content-type", "accept", "anthropic-version")
_KEPT_RESPONSE_HEADERS = ("content-type", "retry-after", "retry-after-ms", "x-should-retry")


class NotACassette(EvalkitError):
    """A readable file that evalkit did not record."""


@dataclass
class VcrFile:
    """A cassette as it is on disk."""

    exchanges: list[Exchange]
    metadata: Json

    def to_json(self, mask: Mask) -> str:
        mask.note(text := self._json(self.exchanges))
        masked = [_masked(exchange, mask) for exchange in self.exchanges]
        return mask.applied_to(self._json(masked)) if mask else text

    def _json(self, exchanges: list[Exchange]) -> str:
        interactions = [_interaction(exchange) for exchange in exchanges]
        metadata = {"evalkit": {"format": CASSETTE_FORMAT} | self.metadata}
        return json.dumps({"version": 1, "metadata": metadata, "interactions": interactions}, ensure_ascii=False) + "\n"

    @classmethod
    def read(cls, path: Path, *, metadata_only: bool = False) -> Self:
        try:
            stored = json.loads(read_text(path, max_megabytes=MAX_MEGABYTES))
            if not isinstance(stored, dict) or "evalkit" not in (stored.get("metadata") or {}):
                raise NotACassette(f"{path}: this is not an evalkit cassette. Move it, or record again.")
            metadata = stored["metadata"]["evalkit"]
            if metadata["format"] > CASSETTE_FORMAT:
                raise EvalkitError(f"{path}: it was recorded by a newer evalkit. Upgrade evalkit.")
            return cls([] if metadata_only else [_exchange(each) for each in stored["interactions"]], metadata)
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise damaged(path, error) from None


def damaged(path: Path, error: Exception) -> EvalkitError:
    why = f"{type(error).__name__}: {str(error).splitlines()[0]}"
    return EvalkitError(f"{path}: the cassette is damaged ({why}). Restore it, or delete it and record again.")


def _masked(exchange: Exchange, mask: Mask) -> Exchange:
    """Each line of a stream still ends in the chunk that it ended in, so that the times stay true."""
    body = exchange.body.decode(errors="replace")
    if (masked := masked_response(body, mask)) == body:
        return exchange
    lines = io.BytesIO(masked.encode(errors="replace"))
    chunks = [(at, b"".join(itertools.islice(lines, chunk.count(b"\n")))) for at, chunk in exchange.chunks]
    chunks[-1] = chunks[-1][0], chunks[-1][1] + lines.read()
    return replace(exchange, chunks=chunks)


def _interaction(exchange: Exchange) -> Json:
    def kept(headers: dict[str, str], names: tuple[str, ...]) -> Json:
        return {name: [headers[name]] for name in names if name in headers}

    request = {
        "method": exchange.method,
        "uri": without_credentials(exchange.url),
        "body": exchange.request_body.decode(errors="replace"),
        "headers": kept(exchange.request_headers, _KEPT_REQUEST_HEADERS),
    }
    status = exchange.status or 599  # other players need a status even where no response came
    response = {
        "status": {"code": status, "message": reason_phrases.get(status, "")},
        "headers": kept(exchange.headers, _KEPT_RESPONSE_HEADERS),
        "body": {"string": exchange.body.decode(errors="replace")},
        "evalkit": {
            "elapsed_s": exchange.elapsed_s,
            "chunks": [[at, len(chunk)] for at, chunk in exchange.chunks],
            "failure": exchange.failure,
            "connected": exchange.connected,
        }
        | ({"start": exchange.start, "end": exchange.end} if exchange.start else {}),
    }
    return {"request": request, "response": response}


def _exchange(interaction: Json) -> Exchange:
    request, response = interaction["request"], interaction["response"]
    timing, body = response["evalkit"], response["body"]["string"].encode(errors="replace")
    chunks, start = [], 0
    for number, (at, length) in enumerate(timing["chunks"], 1):
        # The last chunk takes the rest, because bytes that were not UTF-8 change the length.
        chunks.append((at, body[start : start + length] if number < len(timing["chunks"]) else body[start:]))
        start += length
    return Exchange(
        url=request["uri"],
        request_body=request["body"].encode(),
        request_headers={name: values[0] for name, values in request["headers"].items()},
        status=response["status"]["code"],
        headers={name: values[0] for name, values in response["headers"].items()},
        chunks=chunks,
        elapsed_s=timing["elapsed_s"],
        failure=timing["failure"],
        connected=timing["connected"],
        method=request["method"],
        start=timing.get("start"),
        end=timing.get("end"),
    )


class Playback:
    """Answers from a cassette, in order and at once."""

    def __init__(self, exchanges: list[Exchange]) -> None:
        self._left = exchanges[::-1]
        self._last_request: bytes | None = None
        self.differing: list[tuple[bytes, bytes]] = []  # request bodies, as recorded and as sent now

    @property
    def exhausted(self) -> bool:
        return not self._left

    @property
    def retries_next(self) -> bool:
        return bool(self._left) and self._left[-1].request_body == self._last_request

    async def respond(self, exchange: Exchange) -> None:
        recorded = self._left.pop()
        self._last_request = recorded.request_body
        if recorded.request_body != exchange.request_body:
            self.differing.append((recorded.request_body, exchange.request_body))
        exchange.status, exchange.headers, exchange.chunks = recorded.status, recorded.headers, recorded.chunks
        exchange.elapsed_s, exchange.failure, exchange.connected = (
            recorded.elapsed_s,
            recorded.failure,
            recorded.connected,
        )
