"""Remove aftershocks from a catalogue with Gardner-Knopoff windows."""
import numpy as np
from numba import njit


def haversine(lon1, lat1, lon2, lat2, radius=6371.0):
    lon1, lat1, lon2, lat2 = map(np.radians, [lon1, lat1, lon2, lat2])
    a = np.sin((lat2 - lat1) / 2) ** 2 + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    return 2 * radius * np.arcsin(np.sqrt(a))


@njit
def decluster(catalogue, foreshock_share=0.0):
    mag, day = catalogue["magnitude"], catalogue["day"]
    lon, lat = catalogue["longitude"], catalogue["latitude"]
    reach = np.power(10.0, 0.1238 * mag + 0.983)
    span = np.power(10.0, 0.032 * mag + 2.7389)
    span[mag < 6.5] = np.power(10.0, 0.5409 * mag[mag < 6.5] - 0.547)
    cluster = np.zeros(len(mag), dtype=int)
    count = 0
    # largest events claim their neighbours first
    for i in np.flipud(np.argsort(mag, kind="heapsort")):
        if cluster[i] != 0:
            continue
        dt = day - day[i]
        inside = np.logical_and(dt >= -span[i] * foreshock_share, dt <= span[i]) & (cluster == 0)
        inside &= haversine(lon, lat, lon[i], lat[i]) <= reach[i]
        if np.sum(inside) > 1:
            count += 1
            cluster[inside] = count
    return cluster, count


rng = np.random.default_rng(12)
catalogue = {
    "magnitude": 3 + rng.exponential(0.6, 200),
    "day": np.sort(rng.uniform(0, 2000, 200)),
    "longitude": rng.uniform(12, 14, 200),
    "latitude": rng.uniform(42, 43, 200),
}
for share in (0.0, 0.5):
    cluster, count = decluster(catalogue, share)
    print(share, int(count), np.bincount(cluster)[:8].tolist())
