import numpy as np
from numba import njit
@njit
def norm(x):
    if x.sum() == 0:
        return [0] * len(x)
    out = [0] * len(x)
    for i in range(len(x)):
        out[i] = x[i] / x.sum()
    return out
print(np.array(norm(np.array([1.0, 3.0]))))
