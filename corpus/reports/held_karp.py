from itertools import combinations

import numpy as np
from numba import njit


@njit
def best_tour(dist):
    n = len(dist)
    # (set of stops as bits, last stop) -> (length, stop before it)
    table = {(1 << stop, stop): (dist[0][stop], 0) for stop in range(1, n)}
    for size in range(2, n):
        for stops in combinations(range(1, n), size):
            mask = 0
            for stop in stops:
                mask |= 1 << stop
            for last in stops:
                rest = mask & ~(1 << last)
                options = []
                for before in stops:
                    if before != last:
                        options.append((table[(rest, before)][0] + dist[before][last], before))
                table[(mask, last)] = min(options)

    mask = 2**n - 2
    length, stop = min([(table[(mask, k)][0] + dist[k][0], k) for k in range(1, n)])
    route = []
    for _ in range(n - 1):
        route.append(stop)
        mask, stop = mask & ~(1 << stop), table[(mask, stop)][1]
    route.append(0)
    route.reverse()
    return length, route


for n in (5, 8):
    minutes = np.random.default_rng(n).uniform(5, 60, (n, n))
    length, route = best_tour(minutes)
    print(round(float(length), 5), [int(s) for s in route])
