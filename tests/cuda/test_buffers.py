"""Explicit allocation: local arrays, workspaces, and arrays that outlive a round of a loop."""

import pytest
from kernels import assert_fixed, needs_compiler, with_header

pytestmark = needs_compiler

PROGRAMS = {
    "grid-stride loop": """
        @cuda.jit
        def modes(labels, classes, out):
            for row in range(cuda.grid(1), labels.shape[0], cuda.gridsize(1)):
                counts = np.zeros(classes + 1, np.int32)  # one for each class
                for label in labels[row]:
                    counts[label] += 1
                out[row] = np.argmax(counts)

        labels, out = rng.integers(0, 4, (11, 6)), np.zeros(11)
        modes[2, 2](labels, 3, out)
        print(out)
        modes.forall(3)(labels[::-1].copy(), 5, out)
        print(out)
        modes.forall(5, 2)(labels, 4, out)
        print(out)
    """,
    "three dimensions": """
        @cuda.jit
        def spread(field, out):
            \"\"\"The range of each cell's history.\"\"\"
            x, y, z = cuda.grid(3)
            steps = field.shape[3]
            history = np.full((2, steps), -1.0)
            inside = x < out.shape[0] and y < out.shape[1] and z < out.shape[2]
            if inside:
                for t in range(steps):
                    history[1, t] = field[x, y, z, t]
            cuda.syncthreads()
            if inside:
                out[x, y, z] = history.max() - history[1].min()

        field, out = rng.random((3, 2, 3, 4)), np.zeros((3, 2, 3))
        spread[(2, 1, 2), (2, 3, 2)](field, out)
        print(out)
    """,
    "rows of a dynamic program": """
        @cuda.jit
        def edit_distance(words, target, out):
            i = cuda.threadIdx.x + cuda.blockIdx.x * cuda.blockDim.x
            if i >= len(words):
                return
            previous = np.arange(len(target) + 1)
            for a in range(words.shape[1]):
                current = np.zeros(len(target) + 1, dtype=np.int64)
                current[0] = a + 1
                for b in range(len(target)):
                    change = previous[b] + (words[i, a] != target[b])
                    current[b + 1] = min(change, previous[b + 1] + 1, current[b] + 1)
                previous = current
            out[i] = previous[-1]

        out = np.zeros(5)
        edit_distance[2, 3](rng.integers(0, 3, (5, 6)), np.array([0, 1, 2, 1]), out)
        print(out)
    """,
    "best so far": """
        @cuda.jit
        def best_pair(points, out):
            i = cuda.grid(1)
            if i < points.shape[0]:
                best = np.zeros(2)
                for j in range(points.shape[1]):
                    candidate = np.array([points[i, j], j])
                    if candidate[0] > best[0]:
                        best = candidate
                out[i] = best

        out = np.zeros((3, 2))
        best_pair[1, 4](rng.random((3, 5)), out)
        print(out)
    """,
    "size with a bound": """
        @cuda.jit
        def prefix(values, radius, out):
            i = cuda.grid(1)
            if i < values.size:
                earlier = np.ones(i + 1)
                window = values[max(i - radius, 0) : i + radius].copy()
                window[0] = 0
                head = np.zeros(min(i + 1, 3))
                out[i] = earlier.sum() + window.sum() + len(window) + len(head)

        out = np.zeros(6)
        prefix[2, 4](rng.random(6), 2, out)
        print(out)
    """,
    "lists": """
        SIDE = 2

        @cuda.jit
        def lists(values, out):
            i = cuda.grid(1)
            if i < len(out):
                sums = [0] * 3
                table = [[0] * SIDE for _ in range(SIDE + 1)]
                squares = [values[i, k] ** 2 for k in range(values.shape[1])]
                steps = [1, -1]
                for k in range(values.shape[1]):
                    sums[k % 3] += values[i, k] / 2
                    table[k % 3][k % SIDE] += k
                out[i] = sums[-1] + table[2][0] + max(squares) + values[i, steps[1]]

        out = np.zeros(3)
        lists[1, 3](rng.integers(1, 9, (3, 5)), out)
        print(out)
    """,
    "a list that grows": """
        @cuda.jit
        def near(points, out):
            i = cuda.grid(1)
            if i < len(points):
                found = []
                found.append(0)
                for j in range(i + 1, len(points)):
                    if abs(points[j] - points[i]) < 0.5:
                        found.append(points[j])
                found.sort()
                out[i] = found[-1] + len(found) + found[len(found) // 2]

        out = np.zeros(6)
        near[2, 4](rng.random(6), out)
        print(out)
    """,
    "a list that a device function sorts": """
        @cuda.jit(device=True)
        def smallest_first(values):
            for k in range(1, len(values)):
                if values[k] < values[0]:
                    values[0], values[k] = values[k], values[0]

        @cuda.jit
        def erode(image, out):
            x, y = cuda.grid(2)
            if 0 < x < image.shape[0] - 1 and 0 < y < image.shape[1] - 1:
                window = []
                for dx in (-1, 0, 1):
                    for dy in [-1, 1]:
                        window.append(image[x + dx, y + dy])
                smallest_first(window)
                out[x, y] = window[0] + len(window)

        out = np.zeros((3, 4))
        erode[1, (3, 4)](rng.integers(0, 99, (3, 4)), out)
        print(out)
    """,
    "median filter": """
        @cuda.jit
        def median(signal, radius, out):
            i = cuda.grid(1)
            if i < len(signal):
                low, high = max(0, i - radius), min(len(signal), i + radius + 1)
                window = np.sort(signal[low:high])
                out[i] = window[(high - low) // 2]

        signal, out = np.array([3, np.nan, 1, 7, 2, np.nan, np.nan, 0]), np.zeros(8)
        median[2, 4](signal, 1, out)
        print(out)
    """,
    "dtype of an argument": """
        @cuda.jit
        def rotate(rows):
            i = cuda.grid(1)
            if i < rows.shape[0]:
                row = rows[i]
                new, last = np.empty_like(row), np.zeros(1, dtype=rows.dtype)
                for k in range(row.size):
                    new[k] = row[k - 1]
                last[0] = row[0]
                row[:] = new
                row[1] = last[0]

        for rows in (np.arange(6).reshape(2, 3) + 2**60, np.float32([[0.1, 0.2, 0.3]])):
            rotate[1, 2](rows)
            print(rows.tolist())
    """,
    "kernel factory": """
        def make(order):
            @cuda.jit
            def powers(x, out):
                i = cuda.grid(1)
                if i < len(x):
                    terms = np.ones(order + 1)
                    for k in range(order):
                        terms[k + 1] = terms[k] * x[i]
                    out[i] = terms.sum()

            return powers

        out = np.zeros(2)
        make(3)[1, 2](np.array([2.0, 3.0]), out)
        print(out)
    """,
    "too large for local memory": """
        BINS = 50_000

        @cuda.jit
        def distinct(values, out):
            i = cuda.grid(1)
            if i < len(out):
                seen = np.zeros(BINS, np.int32)
                for value in values[i]:
                    out[i] += seen[value] == 0
                    seen[value] = 1

        out = np.zeros(1)
        distinct[1, 2](np.array([[5, 40_000, 5]]), out)
        print(out)
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_fixed(name):
    assert_fixed(with_header(PROGRAMS[name]))
