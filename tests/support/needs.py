"""What tests need from outside the project. Where it is absent they skip, saying why; in CI they fail."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
CORPUS = PROJECT.parent / "shared" / "corpus"


def need(present, what):
    if present:
        return
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must have {what}")
    pytest.skip(f"needs {what}")


def corpus(relative):
    """A path under the corpus, such as "rigs/m2m_fox.glb"."""
    need((CORPUS / relative).exists(), "the corpus in ../shared/corpus")
    need("meshopt" not in str(relative) or find_spec("meshoptimizer"), "the meshopt extra")
    return CORPUS / relative
