"""Where the built-in dataset and the demo's cassettes are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

BUILTIN_DATASET = _ROOT / "datasets" / "builtin.yaml"
DEMO_CASSETTES = _ROOT / "cassettes" / "demo"
