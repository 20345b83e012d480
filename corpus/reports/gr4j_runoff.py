import math

import numpy as np
from numba import njit


def s_curve(t, base):
    if t <= 0:
        return 0
    return (t / base) ** 2.5 if t < base else 1


@njit
def simulate(rain, pet, params, states=None):
    if states is None:
        states = {}
    X1, X2, X3, X4 = params["X1"], params["X2"], params["X3"], params["X4"]
    soil = states.get("soil", 0)
    river = states.get("river", 0)
    n = int(math.ceil(X4))
    ordinates = [0] * n
    queue = [0] * n
    for t in range(n):
        ordinates[t] = s_curve(t + 1, X4) - s_curve(t, X4)

    flow = []
    for P, E in zip(rain, pet):
        fill = soil / X1
        k = math.tanh(min(abs(P - E) / X1, 13))
        if P > E:
            stored = X1 * (1 - fill**2) * k / (1 + fill * k)
            soil += stored
            excess = P - E - stored
        else:
            soil -= soil * (2 - fill) * k / (1 + (1 - fill) * k)
            excess = 0
        leak = soil * (1 - (1 + (soil / 2.25 / X1) ** 4) ** -0.25)
        soil -= leak
        for i in range(n - 1):
            queue[i] = queue[i + 1] + ordinates[i] * (excess + leak)
        queue[-1] = ordinates[-1] * (excess + leak)
        exchange = X2 * (river / X3) ** 3.5
        river = max(0, river + 0.9 * queue[0] + exchange)
        release = river * (1 - (1 + (river / X3) ** 4) ** -0.25)
        river -= release
        flow.append(release + max(0, 0.1 * queue[0] + exchange))
    return flow


rain = np.random.default_rng(1).gamma(0.4, 14, 120)
pet = 2.5 + np.sin(np.arange(120) / 20)
params = {"X1": 303.6, "X2": 0.32, "X3": 46.5, "X4": 2.3}
for q in (simulate(rain, pet, params), simulate(rain, pet, params, {"soil": 180.0, "river": 30.0})):
    print(len(q), round(float(sum(q)), 5), round(float(max(q)), 5))
