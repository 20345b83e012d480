import numpy as np
from numba import njit
@njit
def f(n):
    found = []
    for i in range(n):
        if ["a", i % 2] not in found:
            found.append(["a", i % 2])
    return len(found)
print(f(4))
