import numpy as np
from numba import njit
@njit
def f(x):
    rows = []
    for i in range(len(x)):
        rows.append(["v", x[i]])
    rows.append(["count", len(x)])
    return rows
print(f(np.ones(2))[-1])
