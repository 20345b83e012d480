import numpy as np
from numba import njit


@njit
def walks(adjacency, length):
    counts = np.eye(len(adjacency), dtype=np.int64)
    for _ in range(length):
        counts = counts @ adjacency
    return counts


ring = np.array([[0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 1, 1]])
print(walks(ring, 5).tolist())
