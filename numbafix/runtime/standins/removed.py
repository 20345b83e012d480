"""Restores names that Numba and NumPy have removed, so that an old original can still be run."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any

from ..imports import when_imported

_NUMPY_BUILTINS = {"int": int, "float": float, "complex": complex, "object": object, "str": str}
_NUMPY_RENAMED = {
    "inf": "Inf Infinity infty PINF",
    "nan": "NaN NAN",
    "bool_": "bool bool8",
    "float64": "float_",
    "complex128": "complex_ cfloat",
    "complex64": "singlecomplex",
    "longdouble": "longfloat",
    "intp": "int0",
    "uintp": "uint0",
    "str_": "unicode_ unicode str0",
    "bytes_": "string_",
    "round": "round_",
    "prod": "product",
    "cumprod": "cumproduct",
    "all": "alltrue",
    "any": "sometrue",
    "vstack": "row_stack",
    "trapezoid": "trapz",
    "asmatrix": "mat",
}
_NUMBA_MOVED = {
    **{
        name: f"core.{name}"
        for name in (
            *("cgutils", "compiler", "config", "decorators", "dispatcher", "errors", "ir"),
            *("ir_utils", "runtime", "sigutils", "typeconv", "typing", "utils", "datamodel"),
        )
    },
    "ccallback": "core.ccallback",
    "numpy_support": "np.numpy_support",
    "npyufunc": "np.ufunc",
    "special": "misc.special",
    "unicode": "cpython.unicode",
    "targets": "core",
    "targets.registry": "core.registry",
    "targets.imputils": "core.imputils",
    "targets.arrayobj": "np.arrayobj",
    "typing.templates": "core.typing.templates",
}


def restore_numpy(numpy: Any) -> None:
    # Through the module's `__getattr__`, so that `from numpy import *` is not affected.
    names: dict[str, Any] = {"NINF": -numpy.inf, "PZERO": 0.0, "NZERO": -0.0, **_NUMPY_BUILTINS}
    for new, olds in _NUMPY_RENAMED.items():
        names.update((old, vars(numpy)[new]) for old in olds.split() if new in vars(numpy))
    names["asfarray"] = lambda a, dtype=float: numpy.asarray(a, dtype)
    names["asscalar"] = lambda a: a.item()
    names["msort"] = lambda a: numpy.sort(a, axis=0)
    names["in1d"] = lambda a, *args, **kwargs: numpy.isin(numpy.ravel(a), *args, **kwargs)
    names["math"] = importlib.import_module("math")
    fallback = numpy.__getattr__
    numpy.__getattr__ = lambda name: names[name] if name in names else fallback(name)
    # Numba registers NumPy's functions by identity, so this one is replaced only afterwards.
    when_imported("numba", lambda numba: _restore_newshape(numpy))


def _restore_newshape(numpy: Any) -> None:
    reshape = numpy.reshape

    @functools.wraps(reshape)
    def with_newshape(a: Any, *args: Any, **kwargs: Any) -> Any:
        if "newshape" in kwargs:
            args = (kwargs.pop("newshape"), *args)
        return reshape(a, *args, **kwargs)

    numpy.reshape = with_newshape


class _MovedModules:
    """Last among the finders, so it is asked only for what is gone."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.startswith("numba.") and name.removeprefix("numba.") in _NUMBA_MOVED:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        moved = "numba." + _NUMBA_MOVED[module.__name__.removeprefix("numba.")]
        vars(module)["__getattr__"] = functools.partial(getattr, importlib.import_module(moved))


def restore_numba(numba: Any) -> None:
    from .overloads import generated_jit

    for module in (numba, numba.core.decorators):
        vars(module).setdefault("generated_jit", generated_jit)
        vars(module).setdefault("autojit", numba.jit)
    vars(numba).setdefault("jitclass", numba.experimental.jitclass)
    vars(numba).setdefault("float_", numba.float32)
    sys.meta_path.append(_MovedModules())

    def moved(name: str) -> Any:
        if name not in _NUMBA_MOVED:
            raise AttributeError(f"module 'numba' has no attribute {name!r}")
        return importlib.import_module(f"numba.{name}")

    vars(numba).setdefault("__getattr__", moved)
