"""What Gemini's two protocols share."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from evalkit.messages import ToolOffer
from evalkit.text import as_text

DEFAULT_MODEL = "gemini-3.5-flash-lite"
# Google's own stand-in for the signature of a call that its model did not make.
UNSIGNED = base64.b64encode(b"skip_thought_signature_validator").decode()


def without_references(value: Any) -> Any:
    """Gemini takes a `$ref` key in a result for a pointer to a media part, and refuses it. As text it passes."""
    text = as_text(value)
    return text if '"$ref":' in text else value


def refusals_of(tool: ToolOffer) -> Iterator[str]:
    if not re.match("[a-zA-Z_]", tool.name):
        yield f"Gemini refuses the tool name '{tool.name}'. Start it with a letter or '_'."
