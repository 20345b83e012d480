import numpy as np
from numba import njit
@njit
def trunc(x, d):
    return int(x * 10**d) / 10**d
print(trunc(1234.56, 1), trunc(1234.56, -2))
