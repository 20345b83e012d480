"""Each whole program fails under Numba, and compiles to the same output once it is fixed."""

from pathlib import Path

import pytest
from programs import assert_fixed

CORPUS = Path(__file__).parents[2] / "corpus"
# Kernels are run by tests/cuda.
PROGRAMS = [p.parent for p in sorted(CORPUS.glob("*/main.py")) if "cuda" not in p.parent.name]


@pytest.mark.parametrize("folder", PROGRAMS, ids=lambda folder: folder.name)
def test_fails_before_and_agrees_after(folder):
    assert_fixed({path.name: path.read_text() for path in folder.glob("*.py")})
