"""An axis may turn out to have length 1. A loop stretches it, or the fix does not count on luck."""

from textwrap import dedent, indent

import programs
import pytest
from kernels import assert_fixed, needs_compiler, run, with_header

STORE = "out[i] = rows[i] * w"
SCALE = "out[i, 0] = np.sum(rows[i] * w)"
WINDOW = "out[i, 0] = np.sum(w[i : i + 3] * rows[i])"
ARRAYS = "np.ones((2, 3)), np.ones(3), np.zeros((2, 3))"


def program(body, host=f"kernel[1, 2]({ARRAYS}, True)"):
    head = "@cuda.jit('void(f8[:, :], f8[:], f8[:, :], b1)')\ndef kernel(rows, w, out, flag):\n"
    head += "    i = cuda.grid(1)\n    if i < len(rows):\n"
    return with_header(f"{head}{indent(dedent(body).strip(), ' ' * 8)}\n\n{dedent(host)}\n")


def fixed(text):
    outcome = programs.fix(text)
    assert not outcome.remaining, [f.declined or f.fix.assumption for f in outcome.remaining]
    return outcome.texts["main.py"]


PROVEN = {
    "numbers": program(STORE),
    "one name for the length": program(
        SCALE,
        """
        def run(rows):
            w = cuda.to_device(np.ones((rows.shape[1],)).astype(np.float64))
            kernel[1, 2](rows, w, np.empty(rows.shape), True)
        """,
    ),
    "the callers of the host function": program(
        SCALE,
        """
        def run(rows, w):
            kernel[1, 2](rows, w, rows, True)

        run(rng.random((2, 3)), np.array([1.0, 2.0, 3.0]))
        run(np.arange(8.0).reshape(2, 4), rng.uniform(0, 1, size=4))
        """,
    ),
    "a length that is never 1": program("out[i] = np.array([1.0, 2.0])", "KERNELS = [kernel]"),
    "a guard keeps a window inside": program(f"if i + 3 <= len(w):\n    {WINDOW}"),
    "a window reaches back": program(
        "if i < 1 or i >= len(w) - 1:\n    return\nout[i] = w[i - 1 : i + 2]"
    ),
    "the launch keeps a window inside": program(
        WINDOW, "kernel[1, 2](np.ones((2, 3)), np.ones(4), np.zeros((2, 3)), True)"
    ),
    "the columns of a frame": """
        import cudf

        def add(a, b, out):
            out[:] = a + b

        cudf.DataFrame().apply_chunks(add, incols=["a", "b"], outcols={"out": float}, chunks=4)
    """,
    "two windows end alike": program("out[i, 0] = np.sum(w[i : i + 3] * rows[0, i : i + 3])"),
}

ASSERTED = {
    "unknown arrays": "kernel[1, 2](rows, np.load('w.npy'), rows, True)",
    "a list that grows": """
        items = [1.0]
        w = np.array(items)
        items.append(2.0)
        kernel[1, 2](np.ones((2, len(items))), w, rows, True)
    """,
    "a length of an earlier round": """
        for n in (1, 2):
            if n == 1:
                w = np.ones(n)
            table = np.ones((2, n))
            kernel[1, 2](table, w, table, True)
    """,
    "another library's copy": """
        import copy
        table = np.load('table.npy')
        kernel[1, 2](np.ones((2, copy.copy(table).shape[0])), copy.copy(rows[0]), rows, True)
    """,
}

ASSUMED = {
    "a window that the end may cut short": program(WINDOW),
    "code that a flag switches off": program(
        f"if flag:\n    {SCALE}", "kernel[1, 2](np.ones((2, 3)), np.load('w'), np.ones((2, 3)), 0)"
    ),
    "a launch out of sight": program(SCALE, "KERNELS = [kernel]"),
    "a launch in a lambda": program(SCALE, "run = lambda a, b: kernel[1, 2](a, b, a, True)"),
}

DECLINED = {
    "passes an array of length 1": program(
        SCALE,
        """
        def run(rows, w):
            kernel[1, 2](rows, cuda.to_device(w), rows, True)

        run(np.ones((2, 3)), np.ones(3))
        run(np.ones((2, 1)), np.ones(3))
        """,
    ),
    "has an array of length 1": program(
        "if i + 1 <= len(w):\n    out[i, 0] = np.sum(w[i : i + 1] * rows[i])"
    ),
    "length 2 for `cross`": program(
        "out[i] = np.cross(rows[i], w)",
        "kernel[1, 2](np.ones((2, 2)), np.ones(3), np.zeros((2, 3)), True)",
    ),
}


@pytest.mark.parametrize("name", PROVEN)
def test_lengths_that_the_source_shows_need_no_check(name):
    assert "assert" not in fixed(PROVEN[name])


@pytest.mark.parametrize("name", ASSERTED)
def test_a_launch_asserts_what_its_source_does_not_show(name):
    host = "rows = np.load('rows.npy')\n" + dedent(ASSERTED[name])
    assert "w.shape[0]" in fixed(program(SCALE, host)).partition("assert ")[2].partition("\n")[0]


def test_a_test_of_a_counter_switches_nothing_off():
    body = f"for step in range(4):\n    if step % 2:\n        {SCALE}"
    text = fixed(
        program(body, "kernel[1, (2, 1)](np.ones((2, 3)), np.load('w'), np.ones((2, 3)), 1)")
    )
    assert 'needs equal lengths"\nkernel[1, (2, 1)](rows, w, ' in text


def test_a_launch_measures_a_slice_that_all_threads_share():
    host = "def run(a, b):\n    kernel[1, 2](a, b, a, True)"
    text = fixed(program("out[i, 0] = np.sum(w[: len(rows)] * rows[i])", host))
    assert "assert min(a.shape[0], b.shape[0]) == a.shape[1]," in text


@pytest.mark.parametrize("name", ASSUMED)
def test_what_no_launch_can_assert_is_an_assumption(name):
    programs.assert_declined(ASSUMED[name], "never broadcasts an axis")


@pytest.mark.parametrize("reason", DECLINED)
def test_a_length_that_is_known_to_be_stretched_is_declined(reason):
    programs.assert_declined(DECLINED[reason], reason)


@needs_compiler
def test_a_launch_that_would_broadcast_fails_loudly():
    text = with_header("""
        SHIFT = np.array([0.5])

        @cuda.jit(device=True)
        def distance(a, b):
            return np.sum((a - b + SHIFT) ** 2)

        @cuda.jit("void(f8[:, :], f8[:], f8[:])")
        def kernel(points, centre, out):
            i = cuda.grid(1)
            out[i] = distance(points[i], centre)

        points, out = rng.random((2, 3)), np.zeros(2)
        for width in [3]:
            kernel[1, 2](points, cuda.to_device(points[0, :width]), out)
            print(out)
    """)
    rewritten = assert_fixed(text).texts["main.py"]
    assert not run(text.replace("[3]", "[1]"), compiled=False).error
    error = run(rewritten.replace("[3]", "[1]"), compiled=False).error
    assert error == "AssertionError: kernel needs equal lengths"


@needs_compiler
@pytest.mark.parametrize(
    "body", [STORE, "out[i] += np.sqrt(w) - rows[i, -1:]", "out[i, 1:] = w[:1]"]
)
def test_an_assignment_broadcasts_what_turns_out_to_have_length_one(body):
    host = """
    for n, m in [(3, 3), (3, 1), (1, 3), (1, 1)]:
        out = np.zeros((2, 3))
        kernel[1, 2](rng.random((2, n)), rng.random(m), out, True)
        print(out)
    """
    assert "assert" not in assert_fixed(program(body, host)).texts["main.py"]


SHIFT = "out[i, 1:] = rows[i, :-1] + 1"


@needs_compiler
@pytest.mark.parametrize(
    "passed", ["held['a'], w, held['b']", "same(table), w, table", "box.a, w, box.b"]
)
def test_arguments_that_are_spelled_differently_may_still_overlap(passed):
    host = f"""
    import types
    def same(array):
        return array
    table, w = cuda.to_device(rng.random((2, 4))), np.ones(1)
    held, box = dict(a=table, b=table), types.SimpleNamespace(a=table, b=table)
    kernel[1, 2]({passed}, True)
    print(table.copy_to_host())
    """
    assert_fixed(program(SHIFT, host))


def test_arguments_from_two_allocations_need_no_buffer():
    host = "def run(rows):\n    kernel[1, 2](rows, np.ones(1), np.empty_like(rows), True)"
    assert "device_array" not in fixed(program(SHIFT, host))


def test_a_launch_out_of_sight_may_pass_arrays_that_overlap():
    programs.assert_declined(program(SHIFT, "KERNELS = [kernel]"), "arrays that overlap")
