"""Sends imports of the user's tree to its copy, and runs hooks when a module has been imported."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .job import job

_hooks: dict[str, list[Callable[[Any], None]]] = {}
_preparations: dict[str, Callable[[], None]] = {}


def when_imported(
    name: str, hook: Callable[[Any], None], beforehand: Callable[[], None] | None = None
) -> None:
    if beforehand:
        _preparations[name] = beforehand
    if name in sys.modules:
        hook(sys.modules[name])
    else:
        _hooks.setdefault(name, []).append(hook)


def redirected(path: str) -> str:
    """The copy's counterpart of a path in the user's tree. Installed packages stay in place."""
    real = os.path.realpath(path)
    inside = (real + os.sep).startswith(job.root + os.sep)
    if not inside or (real + os.sep).startswith(job.copy + os.sep) or "site-packages" in real:
        return path
    if any(real.startswith(os.path.realpath(p) + os.sep) for p in _prefixes_inside_root()):
        return path
    return job.copy + real[len(job.root) :]


def _prefixes_inside_root() -> list[str]:
    prefixes = {os.path.realpath(sys.prefix), os.path.realpath(sys.base_prefix)}
    return [prefix for prefix in prefixes if prefix.startswith(job.root + os.sep)]


class _Finder:
    """Asks the other finders, among them those of editable installs, and amends their answer."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None and name not in _hooks:
            return None  # a submodule follows its package
        for finder in sys.meta_path:
            if finder is self or not hasattr(finder, "find_spec"):
                continue
            if (spec := finder.find_spec(name, path, target)) is not None:
                spec = _in_copy(spec)
                if name in _hooks:
                    spec.loader = _HookedLoader(spec.loader)  # type: ignore[assignment]
                return spec
        return None


def _in_copy(spec: ModuleSpec) -> ModuleSpec:
    if spec.has_location and spec.origin:
        moved = redirected(spec.origin)
        if moved != spec.origin and os.path.exists(moved):
            return importlib.util.spec_from_file_location(spec.name, moved) or spec
    elif spec.submodule_search_locations:  # a namespace package
        folders = list(spec.submodule_search_locations)
        if folders != [redirected(folder) for folder in folders]:
            spec.submodule_search_locations = [redirected(folder) for folder in folders]
    return spec


class _HookedLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        _preparations.pop(module.__name__, lambda: None)()
        self._loader.exec_module(module)
        for hook in _hooks.pop(module.__name__, []):
            hook(module)


def install() -> None:
    sys.path[:] = [redirected(entry) if os.path.isabs(entry) else entry for entry in sys.path]
    sys.meta_path.insert(0, _Finder())
