import numpy as np
from numba import njit
@njit
def f(n):
    if n < 0:
        return ["bad", 0]
    return ["ok", n / 2]
print(f(2), f(-1))
