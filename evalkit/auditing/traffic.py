"""Reads HTTP exchanges from vcrpy cassettes, HAR files and JSON Lines logs."""

import base64
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import yaml

from evalkit.cases.documents import FastSafeLoader, check_yaml_size, yaml_problem
from evalkit.errors import EvalkitError
from evalkit.files import read_text
from evalkit.trace import Json

MAX_MEGABYTES = 200


@dataclass
class Traffic:
    place: str
    url: str
    request: Any  # parsed, where it was JSON
    status: int
    response: bytes
    elapsed_s: float | None = None
    problem: str | None = None  # why it could not be read


class _Loader(FastSafeLoader):  # type: ignore[misc]
    """Old cassettes have Python's tags. They are read as plain data, and nothing is imported."""


def _as_plain_data(loader: Any, suffix: str, node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return loader.construct_scalar(node)
    return loader.construct_sequence(node) if isinstance(node, yaml.SequenceNode) else loader.construct_mapping(node)


_Loader.add_multi_constructor("tag:yaml.org,2002:python/", _as_plain_data)


def read_traffic(path: Path) -> Iterator[Traffic]:
    """Raises EvalkitError for a file that is none of the three."""
    text = read_text(path, max_megabytes=MAX_MEGABYTES)
    whole = _parse_whole(path, text)
    entries: list[tuple[str, Any]]
    read: Callable[[str, Json], Traffic]
    if whole is None:
        entries = [(f"line {number}", line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        read = _from_log
    elif isinstance(whole, dict) and isinstance(whole.get("log"), dict):
        in_order = sorted(whole["log"].get("entries") or (), key=lambda entry: str(entry.get("startedDateTime", "")))
        entries, read = [(f"entry {number}", entry) for number, entry in enumerate(in_order, 1)], _from_har
    elif isinstance(whole, dict) and isinstance(
        listed := whole.get("interactions", whole.get("http_interactions")), list
    ):
        entries, read = [(f"interaction {number}", entry) for number, entry in enumerate(listed, 1)], _from_cassette
    elif isinstance(whole, list) or (isinstance(whole, dict) and {"request", "request_body"} & whole.keys()):
        listed = whole if isinstance(whole, list) else [whole]
        entries, read = [(f"entry {number}", entry) for number, entry in enumerate(listed, 1)], _from_log
    else:
        raise EvalkitError(
            f"{path}: this is not a vcrpy cassette, a HAR file, or a log with a request and a response on each line."
        )
    for place, entry in entries:
        try:
            yield read(place, json.loads(entry) if isinstance(entry, str) else entry)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, httpx2.DecodingError) as error:
            problem = f"it has no {error}" if isinstance(error, KeyError) else str(error)
            yield Traffic(place, "", None, 0, b"", problem=problem)


def _parse_whole(path: Path, text: str) -> Any:
    """None for JSON Lines."""
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return None
    try:
        if text.lstrip().startswith(("{", "[")):
            return json.loads(text)
        check_yaml_size(text, path, plain_only=False)
        return yaml.load(text, Loader=_Loader) or ""
    except yaml.YAMLError as error:
        raise yaml_problem(path, error) from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return None
        raise EvalkitError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}). Export it again.") from None
    except (RecursionError, ValueError) as error:
        raise EvalkitError(f"{path}: it cannot be read ({error}). Export it again.") from None


def _bytes(body: Any) -> bytes:
    if isinstance(body, dict) and "base64_string" in body:
        return base64.b64decode(body["base64_string"])
    if isinstance(body, dict) and body.keys() <= {"string", "encoding"} and "string" in body:
        body = body["string"]
    if isinstance(body, list) and body and all(isinstance(part, bytes) for part in body):
        return b"".join(body)
    if isinstance(body, bytes):
        return body
    return (
        b""
        if body is None
        else (body if isinstance(body, str) else json.dumps(body, default=str)).encode(errors="replace")
    )


def _decoded(body: Any, headers: Any) -> bytes:
    """Recorders keep the content-encoding header whether or not they have already decompressed the body."""
    raw = _bytes(body)
    encodings = (
        [value for name, value in headers.items() if name.lower() == "content-encoding"]
        if isinstance(headers, dict)
        else []
    )
    encoding = "gzip" if raw.startswith(b"\x1f\x8b") else "".join(encodings[0]) if encodings else ""
    if not raw or not encoding or raw.lstrip().startswith((b"{", b"[", b"data:", b"event:", b":")):
        return raw
    return httpx2.Response(200, headers={"content-encoding": encoding}, content=raw).content


def _request(raw: bytes) -> Any:
    try:
        return json.loads(raw)
    except ValueError:
        return None  # some other service's call


def _status(response: Json) -> int:
    status: Any = response.get("status", response.get("status_code", 200))
    return int(status["code"] if isinstance(status, dict) else status)


def _from_cassette(place: str, interaction: Json) -> Traffic:
    request, response = interaction["request"], interaction["response"]
    sent = _request(_decoded(request.get("parsed_body", request.get("body")), request.get("headers")))
    body = response.get("parsed_body", response.get("body", response.get("content")))
    received = _decoded(body, response.get("headers")) if sent else b""
    elapsed_s = (response.get("evalkit") or {}).get("elapsed_s")
    return Traffic(place, request.get("uri") or request["url"], sent, _status(response), received, elapsed_s)


def _from_har(place: str, entry: Json) -> Traffic:
    request, response = entry["request"], entry["response"]
    sent, content = _request(_bytes((request.get("postData") or {}).get("text"))), response.get("content") or {}
    body = content.get("text") or ""
    received = _decoded(base64.b64decode(body) if content.get("encoding") == "base64" else body, None) if sent else b""
    milliseconds = entry.get("time") or 0
    return Traffic(
        place, request["url"], sent, _status(response), received, milliseconds / 1000 if milliseconds > 0 else None
    )


def _from_log(place: str, entry: Json) -> Traffic:
    """`request` and `response` are each a body, or an object with a `body` beside a url or a status."""
    request = entry["request_body"] if "request_body" in entry else entry["request"]
    response = entry["response_body"] if "response_body" in entry else entry["response"]
    url, status = (
        entry.get("url") or "",
        _status(entry) if str(entry.get("status", entry.get("status_code"))).isdigit() else 200,
    )
    if isinstance(request, dict) and "body" in request:
        url, request = request.get("url") or request.get("uri") or url, request["body"]
    if isinstance(response, dict) and "body" in response:
        status, response = _status(response), response["body"]
    return Traffic(place, url, _request(_bytes(request)), status, _decoded(response, None))
