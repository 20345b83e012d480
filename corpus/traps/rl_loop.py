import numpy as np
from numba import njit
@njit
def f(x):
    found = []
    for i in range(len(x)):
        found.append([x[i], "a"])
    n = 0
    for row in found:
        for j in range(2):
            print(row[j])
    return n
f(np.array([1.0, 2.0]))
