"""Other people's recordings and data, which are found through EVALKIT_CORPORA and never copied here."""

import os
from pathlib import Path

import pytest

CORPORA = Path(os.environ.get("EVALKIT_CORPORA") or "no-corpora")
needs_corpora = pytest.mark.skipif(not CORPORA.is_dir(), reason="EVALKIT_CORPORA is not set")
