"""Lid-driven cavity on a D2Q9 lattice."""
import numpy as np
from numba import njit

Q = 9
W = np.array([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4)
C = np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]])
OPPOSITE = np.array([0, 3, 4, 1, 2, 7, 8, 5, 6], dtype=np.int8)


@njit
def equilibrium(rho, ux, uy):
    feq = np.zeros((Q, *rho.shape))
    for i in range(Q):
        cu = C[i, 0] * ux + C[i, 1] * uy
        feq[i] = W[i] * rho * (1 + 3 * cu + 4.5 * cu**2 - 1.5 * (ux**2 + uy**2))
    return feq


@njit
def run(f, wall, omega, lid, steps):
    for _ in range(steps):
        rho = np.sum(f, axis=0)
        ux = (f[1] + f[5] + f[8] - f[3] - f[6] - f[7]) / rho
        uy = (f[2] + f[5] + f[6] - f[4] - f[7] - f[8]) / rho
        ux[:, -2] = lid
        post = f + omega * (equilibrium(rho, ux, uy) - f)
        for i in range(Q):
            # bounce back on the walls, then stream
            post[i, wall] = f[OPPOSITE[i], wall]
            f_i = np.roll(post[i], C[i], axis=(0, 1))
            post[i] = f_i
        f = post
    return rho, ux, uy


wall = np.ones((14, 12), dtype=bool)
wall[1:-1, 1:-1] = False
f0 = W[:, None, None] * np.ones((Q, 14, 12))
rho, ux, uy = run(f0, wall, 1.1, 0.08, 60)
print(round(float(rho.sum()), 6))
print([round(float(v), 6) for v in ux[7, 1:-1]])
