"""The edit distance from each read to one reference sequence."""

import numpy as np
from numba import cuda


@cuda.jit
def distances(reads, reference, out):
    for read in range(cuda.grid(1), reads.shape[0], cuda.gridsize(1)):
        above = np.arange(len(reference) + 1)
        for i in range(reads.shape[1]):
            row = np.empty_like(above)
            row[0] = i + 1
            for j in range(len(reference)):
                substitution = above[j] + (reads[read, i] != reference[j])
                row[j + 1] = min(substitution, above[j + 1] + 1, row[j] + 1)
            above = row
        out[read] = above[-1]


if __name__ == "__main__":
    rng = np.random.default_rng(4)
    reads, reference = rng.integers(0, 4, size=(7, 6)), rng.integers(0, 4, size=5)
    out = np.zeros(len(reads), dtype=np.int64)
    distances[2, 2](reads, reference, out)
    print(out.tolist())
