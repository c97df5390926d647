"""vcrpy's cassettes, evalkit's own among them."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import first
from evalkit.traces.format import Entry, Format
from evalkit.traces.traffic import Traffic, decoded, request_in, status_of


class Vcr(Format):
    """One interaction an entry."""

    name, order, holders = "vcr", 11, ("interactions", "http_interactions")

    @staticmethod
    def claims(value: Any) -> bool:
        return bool(request_in(value).keys() & {"uri", "parsed_body"})

    def read(self, entry: Entry) -> Iterator[Traffic]:
        request, response = entry.value["request"], entry.value.get("response") or {}
        yield Traffic(
            "cassette",
            first(request, "uri", "url") or "",
            decoded(first(request, "parsed_body", "body"), request.get("headers")),
            status_of(response),
            first(response, "parsed_body", "body", "content"),
            response.get("headers"),
            elapsed_s=(response.get("evalkit") or {}).get("elapsed_s"),
        ).with_envelope(entry.value)


FORMAT = Vcr
