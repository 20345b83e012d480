import numpy as np
import pandas as pd
from numba import njit

DRY_MM = 0.01


@njit
def spell_statistics(rain):
    spells = []
    run = 0
    for day, mm in rain.items():
        if mm < DRY_MM:
            run = run + 1
        else:
            if run != 0:  # wet days in a row are of no interest
                spells.append(run)
            run = 0
    return min(spells), np.array(spells).mean(), max(spells)


rng = np.random.default_rng(4)
gauge = pd.DataFrame(
    {
        month: rng.gamma(0.8, 9, 310) * (rng.random(310) < wet)
        for month, wet in [("JAN", 0.6), ("JUL", 0.25), ("OCT", 0.45)]
    }
)
gauge.iloc[::37] = np.nan
for month in gauge:
    for column in (gauge[month], gauge[month].fillna(0.0)):
        shortest, mean, longest = spell_statistics(column)
        print(month, int(shortest), round(float(mean), 4), int(longest))
