"""What following each hint gains: CPU time of the hinted code over that of its remedy.

Usage: python benchmarks/hints.py
"""

import time
from pathlib import Path

import numpy as np
from numba import njit

from numbafix.engine import Engine
from numbafix.options import Options


@njit
def slopes_by_lstsq(y, width):
    out = np.empty(len(y) - width)
    design = np.ones((width, 2))
    design[:, 0] = np.arange(width)
    for i in range(len(out)):
        out[i] = np.linalg.lstsq(design, y[i : i + width])[0][0]
    return out


@njit
def slopes_in_closed_form(y, width):
    out = np.zeros(len(y) - width)
    spread = width * (width * width - 1) / 12
    for i in range(len(out)):
        for t in range(width):
            out[i] += (t - (width - 1) / 2) * y[i + t] / spread
    return out


@njit
def step_as_array(y, i):
    return np.array([y[i] - y[i - 1], y[i - 1] - y[i - 2]])


@njit
def length_with_arrays(y):
    total = 0.0
    for i in range(2, len(y)):
        step = step_as_array(y, i)
        total += np.sqrt(step[0] ** 2 + step[1] ** 2)
    return total


@njit
def length_with_tuples(y):
    total = 0.0
    for i in range(2, len(y)):
        step = (y[i] - y[i - 1], y[i - 1] - y[i - 2])
        total += np.sqrt(step[0] ** 2 + step[1] ** 2)
    return total


@njit
def count_above(values, limit):
    count = 0
    for value in values:
        count += value > limit
    return count


def count_with_inner_kernel(values, limit):
    @njit
    def kernel(values):
        count = 0
        for value in values:
            count += value > limit
        return count

    return kernel(values)


Y = np.random.default_rng(0).normal(size=20_000).cumsum()
READINGS = Y.tolist()

PAIRS = {
    "tiny-linear-algebra": (lambda: slopes_by_lstsq(Y, 12), lambda: slopes_in_closed_form(Y, 12)),
    "tiny-allocation": (lambda: length_with_arrays(Y), lambda: length_with_tuples(Y)),
    "jit-on-every-call": (
        lambda: [count_with_inner_kernel(Y, limit) for limit in range(3)],
        lambda: [count_above(Y, limit) for limit in range(3)],
    ),
    "conversion-in-loop": (
        lambda: [count_above(np.array(READINGS), limit) for limit in range(100)],
        lambda: [count_above(y, limit) for y in [np.array(READINGS)] for limit in range(100)],
    ),
}


def cpu_seconds(work):
    """For one call: the best of five batches that each take a tenth of a second."""
    best = float("inf")
    for _ in range(5):
        start, calls = time.thread_time(), 0
        while (elapsed := time.thread_time() - start) < 0.1:
            work()
            calls += 1
        best = min(best, elapsed / calls)
    return best


def main():
    findings = Engine(Options()).check({"hints.py": Path(__file__).read_text()})
    assert {finding.rule for finding in findings} == set(PAIRS), findings
    for hint, (slow, fast) in PAIRS.items():
        np.testing.assert_allclose(slow(), fast(), atol=1e-9)
        before, after = cpu_seconds(slow), cpu_seconds(fast)
        print(f"{hint:20} {before * 1e3:9.3f} ms {after * 1e3:8.3f} ms {before / after:8.0f} times")


if __name__ == "__main__":
    main()
