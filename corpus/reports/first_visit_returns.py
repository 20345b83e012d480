"""First-visit Monte Carlo evaluation of a random walk on a small grid."""
import random
from collections import defaultdict

import numpy as np
from numba import njit


def play(size):
    x = y = 0
    episode = []
    while (x, y) != (size - 1, size - 1):
        dx, dy = random.choice([(1, 0), (0, 1), (-1, 0), (0, -1)])
        state = (x, y)
        x, y = min(max(x + dx, 0), size - 1), min(max(y + dy, 0), size - 1)
        episode.append((state, 10.0 if x == y == size - 1 else -0.1))
    return episode


@njit
def mc_prediction(episodes, gamma):
    returns = defaultdict(list)
    for episode in episodes:
        G = 0
        first = {}
        # walking backwards, the earliest visit overwrites later ones
        for state, reward in reversed(episode):
            G = reward + gamma * G
            first[state] = G
        for state, value in first.items():
            returns[state].append(value)
    return {state: np.mean(values) for state, values in returns.items()}


random.seed(11)
episodes = [play(3) for _ in range(80)]
V = mc_prediction(episodes, 0.95)
for state in sorted(V):
    print(state, round(float(V[state]), 6))
