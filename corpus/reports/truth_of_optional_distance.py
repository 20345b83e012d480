import numpy as np
from numba import njit
@njit
def hit(x):
    if x > 1: return x - 2
    return None
@njit
def f(xs):
    best = 9.0
    for x in xs:
        t = hit(x)
        if t and t < best:
            best = t
        if not t:
            best += 0.125
    return best
print(f(np.array([0.5, 2.0, 4.0])))
