"""Finds the project's modules and functions by path and name, however they were loaded."""

from __future__ import annotations

import functools
import gc
import importlib
import inspect
import os
import sys
import types
from typing import Any

from .job import Key, job

import_errors: dict[str, BaseException] = {}
_namespaces: dict[str, dict[str, Any]] = {}
_registered: dict[Key, Any] = {}


@functools.cache
def relative(filename: str | None) -> str | None:
    """The root-relative path of a file of the project, and None for any other file."""
    if not filename or not job.copy or filename.startswith("<"):
        return None
    path = os.path.abspath(filename)
    if not path.startswith(job.copy + os.sep) or f"{os.sep}site-packages{os.sep}" in path:
        return None
    return path[len(job.copy) + 1 :].replace(os.sep, "/")


def key_of(func: Any) -> Key | None:
    func = inspect.unwrap(func)
    path = relative(getattr(getattr(func, "__code__", None), "co_filename", None))
    return None if path is None else (path, func.__qualname__)


def module_path(module: Any) -> str | None:
    # Python takes `__file__` from a script that has ended, but leaves its loader.
    names = getattr(module, "__dict__", {})
    filename = names.get("__file__") or getattr(names.get("__loader__"), "path", None)
    return relative(filename) if isinstance(filename, str) else None


def register(func: Any, decorated: Any) -> None:
    """Remember what a decorator made of a function. Of a factory's products, the first counts."""
    key = key_of(func)
    if key is not None:
        _namespaces.setdefault(key[0], inspect.unwrap(func).__globals__)
        if "<locals>" not in key[1] or key not in _registered:
            _registered[key] = decorated


def registered() -> dict[Key, Any]:
    return _registered


def loaded() -> dict[str, dict[str, Any]]:
    """The globals of each file of the project that has run."""
    for module in list(sys.modules.values()):
        if type(module) is types.ModuleType and (path := module_path(module)) is not None:
            _namespaces.setdefault(path, vars(module))
    return _namespaces


def namespace(path: str) -> dict[str, Any]:
    """A file's globals. It is imported if need be; if that fails, they are as far as it got."""
    if path not in _namespaces and path not in loaded():
        try:
            _namespaces[path] = vars(_import(path))
        except (Exception, SystemExit) as error:
            import_errors[path] = error
            _namespaces[path] = _interrupted(path, error)
    return _namespaces[path]


def _import(path: str) -> types.ModuleType:
    folder, name = os.path.split(os.path.join(job.copy, path))
    parts = [] if name == "__init__.py" else [name.removesuffix(".py")]
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        parts.insert(0, package)
    sys.path.insert(0, folder)
    if job.copy not in sys.path:
        sys.path.append(job.copy)
    if "." not in "".join(parts) and ".".join(parts) not in sys.modules:
        module = importlib.import_module(".".join(parts))
        if module_path(module) == path:
            return module
    return execute(path, parts[-1])


def execute(path: str, name: str) -> types.ModuleType:
    """Run a file as a module called `name`, and keep its globals even if it fails."""
    module = types.ModuleType(name)
    module.__file__ = filename = os.path.join(job.copy, path)
    _namespaces[path] = vars(module)
    if name == "__main__" or name not in sys.modules:
        sys.modules[name] = module
    with open(filename, "rb") as file:
        exec(compile(file.read(), filename, "exec", dont_inherit=True), vars(module))
    return module


def _interrupted(path: str, error: BaseException) -> dict[str, Any]:
    entry = error.__traceback__
    while entry is not None:
        if relative(entry.tb_frame.f_code.co_filename) == path:
            return entry.tb_frame.f_globals
        entry = entry.tb_next
    return {}


def named(path: str, qualname: str) -> Any:
    """What a dotted name leads to in a file, without running a descriptor."""
    first, *rest = qualname.split(".")
    try:
        found = namespace(path)[first]
        for name in rest:
            if name.startswith("__") and not name.endswith("__"):
                name = f"_{found.__name__.lstrip('_')}{name}"
            found = inspect.getattr_static(found, name)
    except (KeyError, AttributeError):
        return _search(path, qualname)
    return found


def _search(path: str, qualname: str) -> Any:
    """A class or function that no name leads to, such as one that a factory made."""
    for value in gc.get_objects():
        if issubclass(type(value), type) and value.__qualname__ == qualname:
            if module_path(sys.modules.get(value.__module__)) == path:
                return value
        elif type(value) is types.FunctionType and value.__qualname__ == qualname:
            if key_of(value) == (path, qualname):
                return value
    error = import_errors.get(path)
    cause = f", whose import raised {type(error).__name__}" if error else ""
    raise LookupError(f"there is no {qualname} in {path}{cause}")


def function(path: str, qualname: str) -> Any:
    """The function as Numba's decorator returned it, below any other decorator."""
    namespace(path)
    if (path, qualname) in _registered:
        return _registered[path, qualname]
    found = named(path, qualname)
    found = found.fget if isinstance(found, property) else getattr(found, "__func__", found)
    while isinstance(found, types.FunctionType) and hasattr(found, "__wrapped__"):
        if hasattr(found, "py_func"):
            break
        found = found.__wrapped__
    if isinstance(found, types.FunctionType) and key_of(found) not in (None, (path, qualname)):
        # A decorator hid it, or the name now stands for a jitted function defined elsewhere.
        return found if hasattr(found, "py_func") else _search(path, qualname)
    return found
