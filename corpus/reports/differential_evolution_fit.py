"""Differential evolution (rand/1/bin); the random choices are drawn beforehand."""
import numpy as np
from numba import njit


def valley(x, y, z):
    return (1 - x) ** 2 + 20 * (y - x**2) ** 2 + 20 * (z - y**2) ** 2


@njit
def evolve(objective, bounds, pop, donors, coins, mut=0.7, crossp=0.8):
    low, high = np.asarray(bounds).T
    width = np.fabs(high - low)
    fitness = np.asarray([objective(*ind) for ind in low + pop * width])
    trace = []
    for gen in range(len(donors)):
        for j in range(len(pop)):
            others = [k for k in range(len(pop)) if k != j]
            a, b, c = pop[[others[k] for k in donors[gen, j]]]
            mutant = np.clip(a + mut * (b - c), 0, 1)
            cross = coins[gen, j] < crossp
            if not np.any(cross):
                cross[j % len(bounds)] = True
            trial = np.where(cross, mutant, pop[j])
            value = objective(*(low + trial * width))
            if value < fitness[j]:
                fitness[j], pop[j] = value, trial
        trace.append(fitness.min())
    return low + pop[np.argmin(fitness)] * width, trace


rng = np.random.default_rng(9)
size, gens = 14, 40
donors = rng.random((gens, size, size - 1)).argsort(axis=2)[:, :, :3]
best, trace = evolve(valley, [(-2, 2), (-1, 3), (-1, 3)], rng.random((size, 3)), donors, rng.random((gens, size, 3)))
print([round(float(v), 5) for v in best])
print([round(float(v), 6) for v in trace[::8]])
