import numpy as np
from numba import njit
@njit
def fold(a, g):
    a[-g:] += a[:g + 0]
    return a
@njit
def fold2(a, g):
    a[-2 * g:] += a[:2 * g]
    return a
print(fold2(np.arange(10.0), 2))
