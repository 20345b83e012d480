"""Functions that Numba picks by argument type, for a run as plain Python."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import textwrap
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from ..frozen import numba_type
from ..recording.watching import state, watched

_implementations: dict[Any, list[Callable[..., Any]]] = {}
_choices: dict[tuple[Any, ...], Any] = {}


def overload(target: Any, *more: Any, **options: Any) -> Any:
    """Jitted callers of `target` get the implementation, and others its own body, as in Numba."""

    def decorate(choose: Callable[..., Any]) -> Any:
        # What Python itself implements, such as a NumPy function, keeps its meaning.
        if inspect.isfunction(target) and not target.__module__.startswith(("numpy", "scipy")):
            if target not in _implementations:
                _divert(target)
            _implementations[target].append(choose)
        return choose

    return decorate


def _divert(target: Any) -> None:
    choices = _implementations.setdefault(target, [])
    body = types.FunctionType(
        target.__code__, target.__globals__, None, target.__defaults__, target.__closure__
    )
    body.__kwdefaults__ = target.__kwdefaults__
    stub = _is_stub(target)

    def call(*args: Any, **kwargs: Any) -> Any:
        if state.depth:
            for choose in choices:
                with contextlib.suppress(_Untypeable):
                    if (implementation := _chosen(choose, args, kwargs)) is not None:
                        return implementation(*args, **kwargs)
            if stub:
                raise TypeError(f"no overload of {target.__name__} accepts these arguments")
        return body(*args, **kwargs)

    # Other modules may hold the function already, so it is changed in place.
    target.__signature__ = inspect.signature(target)
    target.__code__ = _code_calling(call, target.__code__)


def _code_calling(call: Callable[..., Any], model: types.CodeType) -> types.CodeType:
    """Code that hands its arguments to `call`, and fits a function with the closure of `model`."""
    cells = ", ".join(f"cell{n}" for n in range(len(model.co_freevars)))
    scope: dict[str, Any] = {}
    source = f"""
def outer({cells}):
    def inner(*args, **kwargs):
        [{cells}]
        return "call".__call__(*args, **kwargs)
    return inner.__code__
"""
    exec(compile(source, model.co_filename, "exec"), scope)
    code: types.CodeType = scope["outer"](*model.co_freevars)
    return code.replace(co_consts=tuple(call if c == "call" else c for c in code.co_consts))


def _is_stub(func: Any) -> bool:
    try:
        node: Any = ast.parse(textwrap.dedent(inspect.getsource(func))).body[0]
    except (OSError, SyntaxError, IndexError):
        return False
    return not any(isinstance(part, ast.Return) and part.value for part in ast.walk(node))


class _Untypeable(TypeError):
    pass


def _chosen(choose: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """Inner loops make millions of such calls, so choices for plain arguments are kept."""
    key = (choose, *map(_plain_kind, args))
    if kwargs or None in key:
        return _choose_anew(choose, args, kwargs)
    if key not in _choices:
        _choices[key] = _choose_anew(choose, args, kwargs)
    return _choices[key]


def _plain_kind(value: Any) -> Any:
    if type(value) is np.ndarray:
        return value.dtype, value.ndim, value.flags.num
    return type(value) if type(value) is float or isinstance(value, np.number) else None


def _choose_anew(choose: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    import numba

    def typed(value: Any) -> Any:
        return numba.types.pyobject if hasattr(value, "py_func") else numba_type(value)

    try:
        positional = [typed(value) for value in args]
        named = {name: typed(value) for name, value in kwargs.items()}
    except (ValueError, LookupError, StopIteration) as error:
        raise _Untypeable(str(error)) from None
    return choose(*positional, **named)


def generated_jit(function: Any = None, **options: Any) -> Any:
    if function is None:
        return functools.partial(generated_jit, **options)
    choose = getattr(function, "__numbafix_plain__", function)
    signature = inspect.signature(choose)

    @functools.wraps(choose)
    def call(*args: Any, **kwargs: Any) -> Any:
        if not kwargs and len(args) == len(signature.parameters):
            return _chosen(choose, args, kwargs)(*args)
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return _chosen(choose, bound.args, bound.kwargs)(*bound.args, **bound.kwargs)

    made = watched(call, options=options)
    made.py_func = call
    return made


@functools.cache
def _compiled_caller(intrinsic: Any) -> Any:
    from numba.core.registry import CPUDispatcher

    return CPUDispatcher(lambda *args: intrinsic(*args), targetoptions={"nopython": True})


def call_intrinsic(intrinsic: Any, *args: Any) -> Any:
    """An intrinsic has no meaning in Python, so it alone is compiled."""
    return _compiled_caller(intrinsic)(*args)
