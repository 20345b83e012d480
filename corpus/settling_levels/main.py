import numpy as np
from numba import njit


@njit
def settle(level, rounds):
    for _ in range(rounds):
        level = 0.5 * (level + np.roll(level, 1))
    return level


print(settle(np.array([8, 0, 0, 4]), 3).tolist())
