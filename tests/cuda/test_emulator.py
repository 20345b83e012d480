"""The emulator has to show the faults that a GPU would have, and no others."""

import pytest
from kernels import needs_compiler, run, with_header

pytestmark = needs_compiler

ROTATE = """
    @cuda.jit
    def rotate(values, out):
        shared = cuda.shared.array(4, np.float64)
        t, i = cuda.threadIdx.x, cuda.grid(1)
        shared[t] = values[i]
        for _ in range(2):
            cuda.syncthreads()
            left = shared[t - 1]
            cuda.syncthreads()
            shared[t] = left
        out[i] = shared[t] + cuda.syncthreads_count(np.int32(t > 0)) / 10

    out = np.zeros(8)
    rotate[2, 4](np.arange(8.0), out)
    print(out.tolist())
"""


def launch(body, *, compiled=True, grid="2, 2"):
    lines = "".join(f"    {line}\n" for line in ["i = cuda.grid(1)", *body.split("\n")])
    host = f"out = cuda.to_device(np.zeros(4))\nkernel[{grid}](out)\n"
    program = f"@cuda.jit\ndef kernel(out):\n{lines}\n{host}print(out.copy_to_host().tolist())\n"
    return run(with_header(program), compiled=compiled)


def test_threads_wait_at_barriers_and_share_memory_within_a_block():
    result = run(with_header(ROTATE), compiled=True)
    assert (result.error, result.native) == ("", ["rotate"])
    assert result.output == "[2.3, 3.3, 0.3, 1.3, 6.3, 7.3, 4.3, 5.3]\n"


def test_a_full_block_can_wait():
    body = "cuda.syncthreads()\ncuda.atomic.add(out, 0, 1)"
    assert launch(body, grid="1, 1024", compiled=False).output.startswith("[1024.0,")


@pytest.mark.parametrize(
    "body",
    ["out[0] = i", "out[0] += 1", "out[:2][i % 2] = i", "out[:] = i", "out.fill(i)"],
)
def test_two_threads_that_write_one_place_race(body):
    assert "different values to one element of `out`" in launch(body, compiled=False).error


@pytest.mark.parametrize("body", ["out[i] = i", "out[0] = 1", "cuda.atomic.max(out, 0, i)"])
def test_no_race(body):
    assert not launch(body, compiled=False).error


def test_a_barrier_orders_threads_of_one_block_only():
    body = "if i == 0:\n    out[0] = 1\ncuda.syncthreads()\nif i == 3:\n    out[0] = 2"
    assert not launch(body, grid="1, 4", compiled=False).error
    assert "no barrier between" in launch(body, grid="2, 2", compiled=False).error


def test_a_local_array_holds_junk_and_is_one_memory_on_every_round():
    body = (
        "for k in range(2):\n    a = cuda.local.array(1, np.float64)\n"
        "    if k == 0:\n        first = a\n        out[0] = a[0]\n"
        "    a[0] = k\nout[1] = first[0]"
    )
    assert launch(body, grid="1, 1", compiled=False).output == "[nan, 1.0, 0.0, 0.0]\n"


def test_math_does_not_raise():
    body = "out[0], out[1] = math.sqrt(-1.0), math.log(0.0)"
    assert launch(body, grid="1, 1").output == "[nan, -inf, 0.0, 0.0]\n"


def test_an_error_ends_the_threads_that_wait():
    body = "if i == 1:\n    out[9] = 1\ncuda.syncthreads()"
    assert launch(body, compiled=False).error.startswith("IndexError")


def test_forall_starts_whole_blocks():
    program = """
        @cuda.jit
        def unguarded(out):
            out[cuda.grid(1)] = 1

        unguarded.forall(3)(np.zeros(3))
    """
    assert run(with_header(program), compiled=False).error.startswith("IndexError")


def test_a_launch_has_to_match_the_signature():
    program = """
        @cuda.jit("void(float32[:])")
        def kernel(out):
            out[0] = 1

        kernel[1, 1](np.zeros(1))
    """
    assert "No matching definition" in run(with_header(program), compiled=True).error


def test_numbas_random_numbers_work():
    program = """
        from numba.cuda.random import create_xoroshiro128p_states, xoroshiro128p_uniform_float64

        @cuda.jit
        def draw(states, out):
            i = cuda.grid(1)
            out[i] = xoroshiro128p_uniform_float64(states, i)

        out = np.zeros(2)
        draw[1, 2](create_xoroshiro128p_states(2, seed=1), out)
        print(0 < out.min() < out.max() < 1)
    """
    result = run(with_header(program), compiled=True)
    assert (result.error, result.output) == ("", "True\n")
