import numpy
from numba import njit


@njit(cache=False)
def lloyd(points, centres, rounds):
    for _ in range(rounds):
        gaps = numpy.zeros([len(points), len(centres)])
        for c in range(len(centres)):
            gaps[:, c] = numpy.linalg.norm(points - centres[c], axis=1)
        nearest = gaps.argmin(axis=1)
        for c in range(len(centres)):
            centres[c] = points[nearest == c].mean(0)  # every cluster keeps a member
    return centres


rng = numpy.random.RandomState(0)
cloud = numpy.concatenate([rng.normal(m, 0.4, (20, 2)) for m in (0, 3)])
print(lloyd(cloud, cloud[[0, 25]].copy(), 4).tolist())
