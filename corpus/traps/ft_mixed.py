import numpy as np
from numba import njit
@njit
def a(x):
    return int(x)
@njit
def b(x):
    return x / 2
@njit
def run(fs, k, x):
    return fs[k](x)
print(run((a, b), 0, 3.0), run((a, b), 1, 3.0))
