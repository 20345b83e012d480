"""Test particles fall through the field of a few fixed masses."""

import numpy as np
from numba import cuda


@cuda.jit(device=True)
def pull(position, centres, masses):
    total = np.zeros(3)
    for body in range(len(masses)):
        towards = centres[body] - position
        total += masses[body] * towards / (np.dot(towards, towards) + 0.1) ** 1.5
    return total


@cuda.jit
def advance(positions, velocities, centres, masses, dt, steps):
    i = cuda.threadIdx.x + cuda.blockIdx.x * cuda.blockDim.x
    if i >= len(positions):
        return
    for _ in range(steps):
        velocities[i] += dt * pull(positions[i], centres, masses)
        positions[i] += dt * velocities[i]


if __name__ == "__main__":
    rng = np.random.default_rng(2)
    positions, velocities = rng.normal(size=(6, 3)), np.zeros((6, 3))
    advance[2, 4](positions, velocities, rng.normal(size=(2, 3)), np.array([1.0, 0.5]), 0.05, 4)
    print(positions.round(9).tolist())
