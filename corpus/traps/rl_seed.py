import numpy as np
from numba import njit
@njit
def f(n):
    rows = [["start", 0]]
    for i in range(n):
        rows.append(["a", i])
    return rows
print(f(2))
