"""Simpler versions of a failing input, with the same types and sizes."""

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from numbafix.runtime import arrays
from numbafix.runtime.frozen import Obj, Opaque, Ref, emptied
from numbafix.verify.inputs.examples import Example
from numbafix.verify.inputs.launches import launch_in

_STEPS: tuple[Callable[[Any], Any], ...] = (
    lambda x: np.ones_like(x),
    lambda x: np.round(x),
    lambda x: np.round(x, 1),
    lambda x: np.round(x, 3),
)


def simplifications(example: Example) -> Iterator[Callable[[Example], Example]]:
    """Each leaves one of two calls out, or makes the floats of one argument simpler."""
    for position in (0, -1) if len(example.calls) > 1 else ():
        yield functools.partial(_single, position)
    for name, step in itertools.product(example.calls[0], _STEPS):
        if name != launch_in(example.calls[0]):
            yield functools.partial(_simplified, name, step)


def _single(position: int, example: Example) -> Example:
    return replace(example, calls=(example.calls[position],), in_place=False)


def _simplified(name: str, step: Callable[[Any], Any], example: Example) -> Example:
    old = example.calls[0]
    target, simple = old.get(name), _mapped(old.get(name), step, {})
    shared = not isinstance(target, float | np.generic)
    new = {k: simple if k == name or (shared and v is target) else v for k, v in old.items()}
    calls = tuple(new if call is old else call for call in example.calls)
    return replace(example, calls=calls, recorded=False)


def _mapped(value: Any, step: Callable[[Any], Any], made: dict[int, Any]) -> Any:
    if isinstance(value, float | np.floating):
        return type(value)(step(value))
    if isinstance(value, tuple):
        return tuple(_mapped(item, step, made) for item in value)
    if id(value) in made or isinstance(value, Opaque | Ref):
        return made.get(id(value), value)
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        with np.errstate(all="ignore"):
            made[id(value)] = arrays.like(value, step(value))
    elif isinstance(value, Obj):
        made[id(value)] = replace(value, attributes={})
        made[id(value)].attributes.update(_mapped(value.attributes, step, made))
    elif isinstance(value, list | dict):
        copy = made[id(value)] = emptied(value)
        if isinstance(value, dict):
            copy.update((key, _mapped(item, step, made)) for key, item in value.items())
        else:
            copy.extend(_mapped(item, step, made) for item in value)
    return made.get(id(value), value)
