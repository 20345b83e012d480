import numpy as np
from numba import njit


@njit
def gradient(w, xs, ys):
    grad = 0.
    loss = 0
    for x, y in zip(xs, ys):
        miss = (w * x).sum() - y
        grad += 2 * miss * x
        loss += miss ** 2
    return grad / len(ys), loss


rng = np.random.RandomState(8)
grad, loss = gradient(np.ones(3), rng.rand(6, 3), rng.rand(6))
print(grad.tolist(), float(loss))
