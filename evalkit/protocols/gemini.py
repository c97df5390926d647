"""What Gemini's two protocols share."""

import base64
from typing import Any

from evalkit.text import as_text

# Google's own stand-in for the signature of a call that its model did not make.
UNSIGNED = base64.b64encode(b"skip_thought_signature_validator").decode()


def without_references(value: Any) -> Any:
    """Gemini takes a `$ref` key in a result for a pointer to a media part, and refuses it. As text it passes."""
    text = as_text(value)
    return text if '"$ref":' in text else value
