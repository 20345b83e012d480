"""As `programs.py`, for CUDA: a compiled run makes PTX of each launch, and then emulates it."""

import importlib.util
from textwrap import dedent

import programs
import pytest

HEADER = """\
import math

import numpy as np
from numba import cuda, njit

rng = np.random.default_rng(0)

"""

needs_compiler = pytest.mark.skipif(
    importlib.util.find_spec("numba_cuda") is None, reason="numba-cuda is not installed"
)


def with_header(program):
    return HEADER + dedent(program) if isinstance(program, str) else program


def run(program, *, compiled):
    return programs.run(program, compiled=compiled, server="kernel_server.py")


def assert_fixed(program, *, expected=None, **options):
    """The CUDA compiler refuses the program, and takes its fix, which prints the same."""
    if expected is None:
        plain = run(program, compiled=False)
        assert not plain.error
        expected = plain.output
    assert run(program, compiled=True).error
    outcome = programs.fix(program, **options)
    left = [finding for finding in outcome.remaining if finding.severity != "hint"]
    assert not left, [(f.message, f.declined, f.fix and f.fix.assumption) for f in left]
    fault = run(outcome.texts, compiled=True).fault(expected)
    assert not fault, "\n".join([fault, *outcome.texts.values()])
    return outcome
