import numpy as np
from numba import njit
@njit
def f(n):
    a = np.zeros(n, np.uint64)
    b = a + 1
    if n > 5:
        b = a / 2
    return b * 1.0
print(f(3))
