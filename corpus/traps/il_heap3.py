import numpy as np
from numba import njit
import heapq
@njit
def sim(rates):
    q = [(0, 0)]
    out = 0.0
    for k in range(4):
        t, who = heapq.heappop(q)
        heapq.heappush(q, (out + 0.5, k))
        if k == 1:
            heapq.heappush(q, (10, k))
        out += t
    return out
print(sim(np.ones(2)))
