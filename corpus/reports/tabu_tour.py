"""Tabu search for a short round trip."""
import numpy as np
from numba import njit


def tour_cost(tour, graph):
    return sum([graph[a][b] for a, b in zip(tour, tour[1:] + tour[:1])])


def swaps(tour):
    result = []
    for i in range(1, len(tour)):
        for j in range(i + 1, len(tour)):
            other = tour[:]
            other[i], other[j] = other[j], other[i]
            result.append(other)
    return result


@njit
def tabu_search(graph, start, tenure=8, steps=40):
    current = start.tolist()
    best = current
    tabu = [current]
    for _ in range(steps):
        allowed = [t for t in swaps(current) if t not in tabu]
        current = min(allowed, key=lambda t: tour_cost(t, graph))
        if tour_cost(current, graph) < tour_cost(best, graph):
            best = current
        tabu.append(current)
        if len(tabu) > tenure:
            tabu.pop(0)  # forget the oldest tour
    return best, tour_cost(best, graph)


rng = np.random.default_rng(2)
towns = rng.uniform(0, 100, (11, 2))
graph = np.rint(np.linalg.norm(towns[:, None] - towns, axis=2)).astype(int)
for _ in range(2):
    tour, cost = tabu_search(graph, rng.permutation(11))
    print([int(t) for t in tour], int(cost))
