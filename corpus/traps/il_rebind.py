import numpy as np
from numba import njit
@njit
def heat(n):
    old = [1] * n
    for t in range(3):
        new = [0] * n
        for i in range(1, n - 1):
            new[i] = (old[i - 1] + old[i + 1]) / 3
        old = new
    return float(sum(old))
print(heat(5))
