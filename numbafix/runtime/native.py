"""Keeps track of what real Numba compiles, on the side that runs the rewrite for real."""

from __future__ import annotations

from typing import Any

from . import lookup
from .job import job


def install(numba: Any) -> None:
    dispatcher = numba.core.dispatcher.Dispatcher
    initialise = dispatcher.__init__

    def registering(self: Any, py_func: Any, *args: Any, **kwargs: Any) -> None:
        initialise(self, py_func, *args, **kwargs)
        # Numba also makes dispatchers of its own, for overloads, which Python must not call.
        if not kwargs.get("targetoptions", {}).get("no_cpython_wrapper"):
            lookup.register(py_func, self)

    dispatcher.__init__ = registering
    if job.seed is not None:
        seed(job.seed)


def seed(value: int) -> None:
    """Seed the generators of compiled code, as a jitted `seed` would, without compiling one."""
    import random

    from numba import _helperlib

    _helperlib.rnd_seed(_helperlib.rnd_get_np_state_ptr(), value)
    words = random.Random(value).getstate()[1]
    _helperlib.rnd_set_state(_helperlib.rnd_get_py_state_ptr(), (words[-1], list(words[:-1])))


def compiled_as(path: str, qualname: str) -> str:
    """ "native", "object mode", or "nothing" for a function that Numba has not compiled."""
    found = lookup.function(path, qualname)
    found = getattr(found, "gufunc_builder", found)
    found = getattr(found, "nb_func", None) or getattr(found, "_dispatcher", found)
    if type(found).__name__ in ("ufunc", "CFunc"):
        return "native"
    results = list(getattr(found, "overloads", {}).values())
    if any(getattr(result, "objectmode", False) for result in results):
        return "object mode"
    return "native" if results else "nothing"
