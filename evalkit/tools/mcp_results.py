"""Turns an MCP tool's result into what the model is given, leaving out nothing that can be said in text."""

import base64
import re
from collections.abc import Callable
from typing import Any

from evalkit.json_values import parse_json
from evalkit.text import as_text
from evalkit.tools.errors import ToolFailed

_TEXT_TYPE = re.compile(r"text/|.*[/+](json|xml|yaml)\b")


def output_of(result: Any, left_out: Callable[[str], None]) -> Any:
    """`left_out` is told of each part that is not text. Raises ToolFailed for an error result."""
    texts = [_text(part, left_out) for part in result.content]
    text, structured = "\n".join(texts), result.structured_content
    if structured is None:
        output = _parsed(text)
    elif not text.strip() or _only_repeats(texts, structured):
        output = structured
    elif isinstance(structured, dict) and "text" not in structured:
        output = structured | {"text": text}  # its fields stay where a step's `result` looks for them
    else:
        output = (structured if isinstance(structured, dict) else {"result": structured}) | {"accompanying_text": text}
    if result.is_error:
        raise ToolFailed((text if structured is None else as_text(output)) or "The tool failed.")
    return output


def _text(part: Any, left_out: Callable[[str], None]) -> str:
    if part.type == "text":
        return str(part.text)
    if part.type == "resource_link":
        about = ", ".join(filter(None, (part.name, part.title, part.mime_type, part.description)))
        return f"[link: {part.uri} ({about})]"
    if part.type != "resource":
        what = f"{part.type} ({getattr(part, 'mime_type', 'of an unknown type')})"
    elif hasattr(resource := part.resource, "text"):
        return f"[resource: {resource.uri}]\n{resource.text}"
    elif _TEXT_TYPE.match(resource.mime_type or ""):
        return f"[resource: {resource.uri}]\n{base64.b64decode(resource.blob).decode(errors='replace')}"
    else:
        what = f"binary resource {resource.uri}"
    left_out(what)
    return f"[{what}: left out, as only text is passed on]"


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except ValueError:
        return text


def _only_repeats(texts: list[str], structured: Any) -> bool:
    """Servers also send structured content as text, a list as a part per item, and wrap a plain value in `result`."""
    values = [structured, structured.get("result")] if isinstance(structured, dict) else [structured]
    readings = [texts, [_parsed(text) for text in texts]]
    return any(reading in (value, [value]) for value in values for reading in readings)
