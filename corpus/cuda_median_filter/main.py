"""Removes specks from an image."""

import numpy as np

from filters import median_filter

if __name__ == "__main__":
    image = np.random.default_rng(3).integers(0, 256, size=(5, 6))
    print(median_filter(image, 1).tolist())
