"""Parts of `numba.cuda` that the compiler knows only as attributes of the module."""

import programs
from kernels import assert_fixed, needs_compiler, run

from numbafix.codemods.cuda_imported_name import ATTRIBUTES_ONLY

HOST = """
        out = np.zeros(2)
        kernel[1, 2](out)
        print(out)
"""


@needs_compiler
def test_imports_and_aliases_are_written_in_full():
    program = """
        import numpy as np
        from numba.cuda import jit, local, shared, syncthreads, threadIdx as thread

        shared_array = shared.array

        @jit
        def kernel(out):
            own, common = local.array(1, np.float64), shared_array(2, np.float64)
            own[0] = common[thread.x] = np.ones(3).sum() + thread.x
            syncthreads()
            out[thread.x] = own[0] * common[0]
    """
    text = assert_fixed(program + HOST).texts["main.py"]
    assert "from numba.cuda import jit, shared, syncthreads\n" in text


@needs_compiler
def test_what_compiles_is_not_reported():
    program = """
        import numpy as np
        from numba import cuda
        from numba.cuda import grid, laneid

        DEBUG = False

        @cuda.jit
        def kernel(out):
            local = cuda.local
            own = local.array(1, np.float64)
            own[0] = out[grid(1)] = 1.0
            if DEBUG:
                print(laneid)
    """
    assert not programs.check(program + HOST)
    assert not run(program + HOST, compiled=True).error


@needs_compiler
def test_the_compiler_can_type_none_of_the_names():
    script = """
        from numba.cuda import stubs
        from numba.cuda.descriptor import cuda_target

        for name in NAMES:
            stub = getattr(stubs, name)
            try:
                print(cuda_target.typing_context.resolve_value_type(stub))
            except ValueError:
                print("untyped")
    """
    result = run(script.replace("NAMES", repr(sorted(ATTRIBUTES_ONLY))), compiled=True)
    assert result.output == "untyped\n" * len(ATTRIBUTES_ONLY), result.error
