"""Hands kernels to the real CUDA compiler, with a GPU or without one."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Sequence
from types import FunctionType, SimpleNamespace
from typing import Any

from .device_names import reached_slots, slots_of, swapped

COMPUTE_CAPABILITY = (7, 5)  # the oldest that CUDA 13 compiles for
INSTALL = 'install the CUDA compiler with: pip install "numba-cuda[cu13]"'


class Declaration:
    """A function and the arguments of its `cuda.jit`."""

    def __init__(self, function: FunctionType, signatures: Any, options: dict[str, Any]) -> None:
        self.py_func = function
        self.is_device = bool(options.get("device"))
        self.signatures = signatures
        self.options = {name: value for name, value in options.items() if name != "cache"}
        self.dispatcher: Any = None


class Compiler:
    """`originals` holds what `numba.cuda` had under each name that a stand-in has taken."""

    def __init__(self, cuda: Any, originals: dict[str, Any]) -> None:
        self._cuda = cuda
        self._originals = originals
        self._by_stand_in = {id(getattr(cuda, name)): real for name, real in originals.items()}
        self._compiled: set[tuple[Declaration, tuple[Any, ...]]] = set()

    def missing(self) -> str | None:
        """Why no PTX can be made here."""
        if getattr(self._cuda, "implementation", None) != "NVIDIA":
            return f"numba-cuda is not installed, so no kernel was compiled; {INSTALL}"
        if not sys.modules["numba.cuda.cudadrv.nvvm"].is_available():
            return f"libNVVM was not found, so no kernel was compiled; {INSTALL}"
        return None

    def compile_to_ptx(self, kernel: Declaration, args: Sequence[Any]) -> None:
        """Raise what a launch with these arguments would raise on a GPU before it starts."""
        from numba import typeof

        types = tuple(map(typeof, args))
        if (kernel, types) in self._compiled:
            return
        options = {k: v for k, v in kernel.options.items() if k in ("fastmath", "debug", "opt")}
        with _imagined_gpu(), self._real_names(kernel):
            signature = _choose_signature(kernel, types)
            self._cuda.compile_ptx(kernel.py_func, signature, cc=COMPUTE_CAPABILITY, **options)
        self._compiled.add((kernel, types))

    def run_on_gpu(self, kernel: Declaration, grid: Any, args: Sequence[Any]) -> None:
        """Launch on the default stream, once all others are idle, and wait."""
        self._cuda.synchronize()
        with self._real_names(kernel):
            blocks, threads = tuple(grid.blocks), tuple(grid.threads)
            self._real(kernel)[blocks, threads, 0, grid.shared_bytes](*args)
        self._cuda.synchronize()

    @contextlib.contextmanager
    def _real_names(self, kernel: Declaration) -> Iterator[None]:
        slots = reached_slots(kernel.py_func)
        with (
            _without_bounds_checks(),
            swapped(slots_of(vars(self._cuda), self._originals), self._original),
            swapped(slots, self._original),
            swapped(slots, self._real),  # callees first: a signature compiles at once
        ):
            yield

    def _original(self, value: Any) -> Any:
        return self._by_stand_in.get(id(value), value)

    def _real(self, value: Any) -> Any:
        if not isinstance(value, Declaration):
            return value
        if value.dispatcher is None:
            decorate = self._originals["jit"](value.signatures, **value.options)
            value.dispatcher = decorate(value.py_func)
        return value.dispatcher


def _choose_signature(kernel: Declaration, types: tuple[Any, ...]) -> Any:
    if kernel.signatures is None:
        return types
    from numba.cuda.core.sigutils import normalize_signature
    from numba.cuda.descriptor import cuda_target

    converts = cuda_target.typing_context.can_convert
    declared = kernel.signatures if isinstance(kernel.signatures, list) else [kernel.signatures]
    for signature in declared:
        wanted, _ = normalize_signature(signature)
        if len(wanted) == len(types) and all(map(converts, types, wanted)):
            return signature
    raise TypeError(f"No matching definition for argument type(s) {', '.join(map(str, types))}")


@contextlib.contextmanager
def _imagined_gpu() -> Iterator[None]:
    """Compiling a device function asks the GPU for its version, and for nothing else."""
    device = SimpleNamespace(compute_capability=COMPUTE_CAPABILITY)
    slots = slots_of(vars(sys.modules["numba.cuda.dispatcher"]), ["get_current_device"])
    with swapped(slots, lambda _: lambda: device):
        yield


@contextlib.contextmanager
def _without_bounds_checks() -> Iterator[None]:
    """The CUDA target has none, and refuses to compile if they are asked for."""
    modules = [sys.modules.get(f"numba{part}.core.config") for part in ("", ".cuda")]
    slots = [slot for m in modules if m for slot in slots_of(vars(m), ["BOUNDSCHECK"])]
    with swapped(slots, lambda _: None):
        yield
