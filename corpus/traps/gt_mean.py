import numpy as np
from numba import njit
@njit
def m(n):
    vals = ()
    for k in range(n):
        vals += (k * 0.5,)
    return np.mean(vals), np.std(vals)
print(*m(4))
