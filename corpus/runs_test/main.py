import numpy as np
from numba import jit
from scipy import stats


@jit
def run_lengths(x):
    runs = 1
    for i in range(1, len(x)):
        runs += (x[i] > 0) != (x[i - 1] > 0)
    return runs


@jit
def summary(x):
    return {"runs": int(run_lengths(x)), "skew": round(float(stats.skew(x)), 6)}


print(summary(np.random.RandomState(9).normal(size=30)))
