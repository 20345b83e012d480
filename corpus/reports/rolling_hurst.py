from numba import njit
from numpy import cumsum, full, log, nan, nanmean, polyfit, sqrt, std, subtract
from numpy.random import default_rng


@njit
def hurst(prices, longest=20):
    """Near 0.5 for a random walk, below for a series that reverts."""
    lags = range(2, longest)
    spread = [sqrt(std(subtract(prices[lag:], prices[:-lag]))) for lag in lags]
    # slope on log-log axes
    line = polyfit(log(lags), log(spread), 1)
    return 2.0 * line[0]


@njit
def rolling_hurst(prices, window):
    out = full(len(prices), nan)
    for end in range(window, len(prices), 10):
        out[end] = hurst(prices[end - window:end])
    return out


shocks = default_rng(14).standard_normal(500)
series = {
    "walk": 100 + cumsum(shocks),
    "reverting": 100 + shocks + 0.1 * cumsum(shocks),
    "trending": 100 + cumsum(cumsum(shocks)) / 50,
}
for name, prices in series.items():
    print(name, round(float(hurst(prices, 60)), 5), round(float(nanmean(rolling_hurst(prices, 120))), 5))
