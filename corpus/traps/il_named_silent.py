import numpy as np
from numba import njit
COUNT, TOTAL = 0, 1
@njit
def stats(x):
    s = [0, 0]
    for v in x:
        s[COUNT] += 1
        s[TOTAL] += v
    return s[COUNT], s[TOTAL]
print(*stats(np.array([.5, .25])))
