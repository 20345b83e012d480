import numpy as np
from numba import njit

X = "x"
@njit
def f(p):
    w = [1.0 for x in range(3)]
    for r in p:
        r[X] = w[0]
    return p
print(f(np.zeros(2, dtype=[("x", "f8"), ("y", "f8")])))
