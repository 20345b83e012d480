import numba as nb
import numpy as np


@nb.generated_jit(nopython=True)
def is_missing(x):
    """NaN for floats, -1 for integers."""
    if isinstance(x, nb.types.Float):
        return lambda x: np.isnan(x)
    return lambda x: x == -1


@nb.njit
def count_missing(values):
    n = 0
    for v in values:
        n += is_missing(v)
    return n


print(count_missing(np.array([1.0, np.nan])), count_missing(np.array([-1, -1, 3])), bool(is_missing(-1)))
