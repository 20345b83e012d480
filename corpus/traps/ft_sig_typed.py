import numpy as np
from numba import njit
from numba.typed import List
from numba import types
@njit
def a(x):
    return x + 1
@njit
def b(x):
    return x * 2
@njit
def run(fs, k, x):
    return fs[k](x)
fs = List(lsttype=types.ListType(types.float64(types.float64).as_type()))
fs.append(a); fs.append(b)
print(run(fs, 1, 1.0))
