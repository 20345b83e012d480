from numba import jit
from numpy import exp, log, amax, arange, sin


@jit(nopython=True, fastmath=False)
def normalise(logits):
    top = amax(logits, axis=-1, keepdims=True)
    return logits - top - log(exp(logits - top).sum(axis=-1, keepdims=True))


print(normalise(sin(arange(24.0)).reshape(2, 3, 4))[1].tolist())
