import numpy as np
from numba import njit
@njit
def f(x, y, k):
    return np.array(list(map(lambda a, b: a * k + b, x, y)))
print(f(np.ones(3), np.arange(2.0), 2.0))
