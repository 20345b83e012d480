import math

from numba import cuda

TILE = (4, 4)


@cuda.jit
def median_kernel(image, radius, result):
    row, column = cuda.grid(2)
    if row >= image.shape[0] or column >= image.shape[1]:
        return
    # Pixels beyond the edge are left out, so a window at the border is smaller.
    window = []
    for r in range(max(row - radius, 0), min(row + radius + 1, image.shape[0])):
        for c in range(max(column - radius, 0), min(column + radius + 1, image.shape[1])):
            window.append(image[r, c])
    window.sort()
    result[row, column] = window[len(window) // 2]


def median_filter(image, radius):
    tiles = (math.ceil(image.shape[0] / TILE[0]), math.ceil(image.shape[1] / TILE[1]))
    result = cuda.device_array_like(image)
    median_kernel[tiles, TILE](cuda.to_device(image), radius, result)
    return result.copy_to_host()
