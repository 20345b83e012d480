"""Stands in for `numba.cuda`, so that kernels can be run and judged with or without a GPU."""

from __future__ import annotations

import functools
import importlib.util
import math
import operator
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from importlib.machinery import ModuleSpec
from types import FunctionType, SimpleNamespace
from typing import Any

from . import device_api
from .device_compiler import Compiler, Declaration
from .device_memory import on_host
from .device_names import python_function, reached_slots, swapped
from .device_threads import Dim3, Grid, Launch

AS_PYTHON = "as plain Python, one thread at a time"
EMULATED = "compiled to PTX and run on an emulator, not on a GPU"
MAX_THREADS_PER_BLOCK = 1024


@dataclass
class Report:
    """What the launches since the last `take_report` showed."""

    method: str | None = None  # how they ran; None if there was no launch
    missing: str | None = None  # why they cannot count as compiled
    compiled: list[tuple[str, str]] = field(default_factory=list)  # file, qualified name
    races: dict[str, str] = field(default_factory=dict)  # by "kernel.array"


@dataclass
class _State:
    compiler: Compiler | None = None
    gpu: str | None = None
    report: Report = field(default_factory=Report)


_state = _State()


def take_report() -> dict[str, Any]:
    report, _state.report = _state.report, Report()
    return asdict(report)


class Kernel(Declaration):
    """What `cuda.jit` returns. `body` is what each thread runs."""

    def __init__(self, function: FunctionType, signatures: Any, options: dict[str, Any]) -> None:
        functools.update_wrapper(self, function, updated=())
        super().__init__(function, signatures, options)
        self.body: Callable[..., Any] = function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if Launch.current is None:
            raise ValueError("Kernel launch configuration was not specified")
        return self.body(*args, **kwargs)

    def __getitem__(self, configuration: Any) -> Callable[..., None]:
        if not isinstance(configuration, tuple) or len(configuration) not in (2, 3, 4):
            raise ValueError("must specify at least the griddim and blockdim")
        return self.configure(*configuration)

    def configure(
        self, griddim: Any, blockdim: Any, stream: Any = 0, sharedmem: int = 0
    ) -> Callable[..., None]:
        grid = Grid(_dimensions(griddim), _dimensions(blockdim), sharedmem)
        return functools.partial(self.launch, grid)

    def forall(
        self, ntasks: int, tpb: int = 0, stream: Any = 0, sharedmem: int = 0
    ) -> Callable[..., None]:
        if ntasks == 0:
            return lambda *args: None
        tpb = tpb or device_api.WARP
        return self.configure(-(-ntasks // tpb), tpb, stream, sharedmem)

    def specialize(self, *args: Any) -> Kernel:
        return self

    def launch(self, grid: Grid, *args: Any) -> None:
        """Run the kernel to its end. Like any launch, this returns nothing."""
        if min(*grid.blocks, *grid.threads) < 1 or math.prod(grid.threads) > MAX_THREADS_PER_BLOCK:
            raise ValueError(
                f"no GPU launches {tuple(grid.blocks)} blocks of {tuple(grid.threads)}"
            )
        args, report, compiler = on_host(args), _state.report, _state.compiler
        report.method = AS_PYTHON
        if compiler and _state.gpu:
            report.method = f"run on the GPU ({_state.gpu})"
            compiler.run_on_gpu(self, grid, args)
            self._note_compiled()
            return
        if compiler:
            report.missing = compiler.missing()
            if not report.missing:
                report.method = EMULATED
                compiler.compile_to_ptx(self, args)
                self._note_compiled()
        self._emulate(grid, args)

    def _emulate(self, grid: Grid, args: Sequence[Any]) -> None:
        code, launch = self.py_func.__code__, Launch(grid)
        names = [*code.co_varnames[: code.co_argcount], *["args"] * len(args)]
        watched = list(map(launch.watch, names, args))
        try:
            with swapped(reached_slots(self.py_func), _as_on_device):
                launch.run(lambda: self.body(*watched))
        finally:
            for array, race in launch.races.items():
                _state.report.races.setdefault(f"{self.py_func.__qualname__}.{array}", race)

    def _note_compiled(self) -> None:
        reached = (python_function(slot.value) for slot in reached_slots(self.py_func))
        for function in filter(None, (self.py_func, *reached)):
            name = function.__code__.co_filename, function.__qualname__
            if name not in _state.report.compiled:
                _state.report.compiled.append(name)


def _dimensions(size: Any) -> Dim3:
    return Dim3(*map(operator.index, size if isinstance(size, tuple | list) else (size,)))


@functools.cache
def _device_math() -> dict[int, Any]:
    total = device_api.math_names()
    module = SimpleNamespace(**vars(math) | total)
    return {id(math): module} | {id(getattr(math, name)): new for name, new in total.items()}


def _as_on_device(value: Any) -> Any:
    """A function that is jitted for the CPU has to run as Python too, to see the emulated GPU."""
    if type(value).__name__ == "CPUDispatcher":
        return python_function(value) or value
    return _device_math().get(id(value), value)


def _jit(func_or_sig: Any = None, device: bool = False, **options: Any) -> Any:
    options["device"] = device
    if function := getattr(func_or_sig, "py_func", None):
        return Kernel(function, None, options)
    if isinstance(func_or_sig, FunctionType):
        return Kernel(func_or_sig, None, options)
    return lambda function: Kernel(getattr(function, "py_func", function), func_or_sig, options)


def install(compiled: bool) -> None:
    """Take over `numba.cuda` once it is imported. Unless `compiled`, kernels are plain Python."""
    if "numba.cuda" in sys.modules:
        _take_over(sys.modules["numba.cuda"], compiled)
    else:
        sys.meta_path.insert(0, _OnImport(compiled))


def _take_over(cuda: Any, compiled: bool) -> None:
    _state.gpu = _gpu_name(cuda) if compiled else None
    stand_ins: dict[str, Any] = {"jit": _jit}
    if _state.gpu is None:
        stand_ins |= device_api.kernel_names() | device_api.host_names()
    originals = {name: getattr(cuda, name) for name in stand_ins if hasattr(cuda, name)}
    vars(cuda).update(stand_ins)
    _state.compiler = Compiler(cuda, originals) if compiled else None


def _gpu_name(cuda: Any) -> str | None:
    if not cuda.is_available():
        return None
    name = cuda.get_current_device().name
    return name.decode() if isinstance(name, bytes) else str(name)


class _OnImport:
    """Most programs never import `numba.cuda`, and should not wait for it."""

    def __init__(self, compiled: bool) -> None:
        self.compiled = compiled

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "numba.cuda":
            return None
        sys.meta_path.remove(self)
        # Numba's own simulator would displace the compiler.
        os.environ.pop("NUMBA_ENABLE_CUDASIM", None)
        vars(sys.modules["numba"].config)["ENABLE_CUDASIM"] = 0
        spec = importlib.util.find_spec(name)
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_take_over(module: Any) -> None:
                execute(module)
                _take_over(module, self.compiled)

            vars(spec.loader)["exec_module"] = execute_and_take_over
        return spec
