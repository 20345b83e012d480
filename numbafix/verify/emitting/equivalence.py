"""Loads both versions of a module, and compares what calls of them do."""

import contextlib
import copy
import importlib
import io
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
from unittest import mock

import numba
import numba.typed
import numpy as np
from hypothesis import reject

ORIGINALS = Path(__file__).resolve().with_name("original")


def load(project: Path, path: str) -> ModuleType:
    """The module as it is now."""
    file = (project / path).resolve()
    folder = next(parent for parent in file.parents if not (parent / "__init__.py").exists())
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    name = ".".join(file.relative_to(folder).with_suffix("").parts)
    return importlib.import_module(name.removesuffix(".__init__"))


def load_original(project: Path, path: str) -> ModuleType:
    """The module as it was, as plain Python. So are the project's modules that it imports."""
    project, get_code = project.resolve(), SourceFileLoader.get_code

    def is_own(file: str | None) -> bool:
        return bool(file and "site-packages" not in file and Path(file).is_relative_to(project))

    def earlier_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if is_own(loader.path):
            saved = ORIGINALS / f"{Path(loader.path).relative_to(project)}.orig"
            if saved.exists():
                return compile(saved.read_bytes(), saved, "exec", dont_inherit=True)
        return get_code(loader, name)

    def take_modules() -> dict[str, ModuleType]:
        names = [n for n, m in sys.modules.items() if is_own(getattr(m, "__file__", None))]
        return {name: sys.modules.pop(name) for name in names}

    def no_jit(function: Any = None, *more: Any, **options: Any) -> Any:
        return function if hasattr(function, "__get__") else no_jit

    current = take_modules()
    try:
        with (
            mock.patch.object(SourceFileLoader, "get_code", earlier_code),
            mock.patch.multiple(numba, jit=no_jit, njit=no_jit),
        ):
            return load(project, path)
    finally:
        take_modules()
        sys.modules.update(current)


def outcome(function: Callable[..., Any], /, **arguments: Any) -> dict[str, Any]:
    """What a call returns and prints, and its arguments afterwards."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        is_ufunc = hasattr(function, "nin")
        result = function(*arguments.values()) if is_ufunc else function(**arguments)
    return {"return": result, "print": printed.getvalue(), **arguments}


def expected_from(function: Callable[..., Any], /, **arguments: Any) -> dict[str, Any]:
    """The outcome on copies. An input on which the original fails is passed over."""
    try:
        with np.errstate(all="raise", under="ignore"):
            return outcome(function, **copy.deepcopy(arguments))
    except (ArithmeticError, AssertionError, LookupError, ValueError):
        reject()


def assert_same(actual: dict[str, Any], expected: dict[str, Any], rtol: float) -> None:
    """Arguments that only one version takes are left out."""
    for name in actual.keys() & expected.keys():
        _assert_close(actual[name], expected[name], rtol, name)


def _assert_close(actual: Any, expected: Any, rtol: float, place: str) -> None:
    if isinstance(expected, Mapping):
        for key, item in expected.items():
            _assert_close(actual[key], item, rtol, f"{place}[{key!r}]")
        assert len(actual) == len(expected), place
    elif isinstance(expected, Sequence) and not isinstance(expected, str):
        for position, (new, old) in enumerate(zip(actual, expected, strict=True)):
            _assert_close(new, old, rtol, f"{place}[{position}]")
    elif np.asarray(expected).dtype.kind in "fc":
        floor = rtol * np.abs(np.nan_to_num(expected, posinf=0, neginf=0)).max(initial=1e-4)
        np.testing.assert_allclose(actual, expected, rtol, floor, err_msg=place)
    elif hasattr(expected, "__dict__") and not hasattr(expected, "__array__"):
        for name, value in {} if callable(expected) else vars(expected).items():
            _assert_close(getattr(actual, name), value, rtol, f"{place}.{name}")
    else:
        np.testing.assert_equal(actual, expected, err_msg=place)


def instance(cls: type, /, **attributes: Any) -> Any:
    return replaced(object.__new__(cls), **attributes)


def replaced(made: Any, /, **attributes: Any) -> Any:
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made


def typed_list(items: Iterable[Any], item_type: str | None = None) -> Any:
    kind = item_type and getattr(numba.types, item_type)
    made = numba.typed.List.empty_list(kind) if kind else numba.typed.List()
    for item in items:
        made.append(item)
    return made


def typed_dict(table: Mapping[Any, Any]) -> Any:
    made = numba.typed.Dict()
    made.update(table)
    return made
