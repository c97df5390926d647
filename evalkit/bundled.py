"""Where the built-in datasets and the demo's cassettes are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

BUILTIN_DATASET = _ROOT / "datasets" / "builtin.yaml"
DEMO_CASSETTES = _ROOT / "cassettes" / "demo"
DEMO_SIMULATION = _ROOT / "cassettes" / "simulated.toml"

_BY_NAME = {"builtin": BUILTIN_DATASET, "workflows": _ROOT / "datasets" / "workflows.yaml"}


def is_bundled(dataset: Path) -> bool:
    """Whether this is the name of a dataset that ships with evalkit. A dataset's file always has a suffix."""
    return str(dataset) in _BY_NAME


def dataset_file(dataset: Path) -> Path:
    return _BY_NAME.get(str(dataset), dataset)
