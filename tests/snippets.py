"""Short programs around the body of one kernel."""

from textwrap import dedent, indent

from programs import check

HEADER = """\
import math
import numpy as np
from numba import jit, njit, objmode

"""
CALL = """
np.set_printoptions(legacy="1.25")  # so that NumPy's scalars print like Python's
print(f(np.arange(12.0).reshape(3, 4), np.array([3, 0, 2]), 1.5, 2))
"""


def kernel(body, *, above="", below=CALL, decorator="@njit"):
    """`a` is a 3 x 4 matrix of floats, `k` a vector of integers, `x` a float and `n` an integer."""
    definition = f"{decorator}\ndef f(a, k, x, n):\n{indent(dedent(body).strip(), '    ')}"
    return f"{HEADER}{dedent(above)}\n{definition}\n\n{dedent(below)}\n"


def rules(program, **options):
    return [finding.rule for finding in check(program, **options)]
