import math
import numpy as np
from numba import njit
@njit
def f(n):
    return math.pow(n, -2) + pow(n, -2) + n**-1
print(f(2))
