import numpy as np
from numba import njit


def gaussian(x, centre, width):
    return np.exp(-(x - centre) ** 2 / (2 * width ** 2)) / np.sqrt(2 * np.pi * width ** 2)


def lorentzian(x, centre, width):
    return width / np.pi / ((x - centre) ** 2 + width ** 2)


SHAPES = {"gaussian": gaussian, "lorentzian": lorentzian}


@njit
def broaden(energies, strengths, width, shape="lorentzian", n_points=300):
    if shape not in ("gaussian", "lorentzian"):
        raise ValueError("unknown line shape: " + shape)
    profile = SHAPES[shape]
    margin = 6 * width
    grid = np.linspace(min(energies) - margin, max(energies) + margin, n_points)
    curve = 0
    for centre, strength in zip(energies, strengths):
        curve += strength * profile(grid, centre, width)
    return grid, curve


energies = np.array([4.1, 4.9, 5.05, 6.3, 7.2])
strengths = np.array([0.02, 0.31, 0.12, 0.55, 0.08])
for shape in SHAPES:
    grid, curve = broaden(energies, strengths, 0.1, shape=shape)
    print(shape, round(float(grid[curve.argmax()]), 4), round(float(np.trapezoid(curve, grid)), 5))
