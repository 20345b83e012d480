import numpy as np
from numba import njit
@njit
def track(pid, dt):
    p = [7, 0]
    for k in range(3):
        p[1] += dt
    print(f"particle {p[0]}")
    return p[1]
print(track(3, 0.5))
