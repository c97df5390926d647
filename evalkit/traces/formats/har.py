"""HAR files, as browsers and proxies save them."""

import base64
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import first
from evalkit.traces.format import Entry, Format
from evalkit.traces.observed import Unreadable
from evalkit.traces.replies import moment
from evalkit.traces.traffic import Traffic, decoded, request_in, status_of


class Har(Format):
    """One exchange an entry."""

    name, order, holders = "har", 10, ("log", "entries")

    @staticmethod
    def claims(value: Any) -> bool:
        return bool(request := request_in(value)) and ("postData" in request or "startedDateTime" in value)

    def read(self, entry: Entry) -> Iterator[Traffic]:
        value = entry.value
        request, response, milliseconds = value["request"], value.get("response") or {}, float(value.get("time") or 0)
        yield Traffic(
            "HAR",
            request.get("url") or "",
            _body(request.get("postData")),
            status_of(response),
            _body(response.get("content")),
            start=moment(value.get("startedDateTime")),
            elapsed_s=milliseconds / 1000 if milliseconds > 0 else None,
        ).with_envelope(value)


def _body(content: Any) -> bytes | None:
    if not content or content.get("text") is None:
        return None
    try:
        is_base64 = first(content, "encoding", "_encoding") == "base64"
        return decoded(base64.b64decode(content["text"]) if is_base64 else content["text"], None)
    except ValueError:
        raise Unreadable("its body is not the base64 that it claims to be") from None


FORMAT = Har
