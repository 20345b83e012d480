"""Each chunk of two columns becomes one row of features: the prices, then a bias term each."""

import numpy as np
from numba import cuda, njit


@njit
def features(price, volume):
    scaled = price / 100.0
    return np.hstack((scaled, np.ones_like(volume)))


@cuda.jit
def by_chunk(price, volume, length, table):
    chunk = cuda.grid(1)
    if chunk < table.shape[0]:
        first = chunk * length
        table[chunk] = features(price[first : first + length], volume[first : first + length])


def feature_table(price, volume, length):
    table = np.zeros((len(price) // length, 2 * length))
    by_chunk.forall(len(table))(price, volume, length, table)
    return table


if __name__ == "__main__":
    rng = np.random.default_rng(1)
    price, volume = rng.uniform(90, 110, 12), rng.integers(1, 50, 12)
    print(feature_table(price, volume, 3).round(6).tolist())
    print(feature_table(price, volume, 4).round(6).tolist())
