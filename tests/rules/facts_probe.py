"""Ask this interpreter's Numba and NumPy: reads questions as JSON, and prints the answers."""

import gc
import importlib
import json
import pkgutil
import sys
import warnings

import numba
import numpy as np
from numba.core.registry import cpu_target


def exists(name):
    pkgutil.resolve_name(name if "." in name or name == "math" else f"builtins.{name}")
    return True


def imports(name):
    return bool(importlib.import_module(name))


def holds(expression):
    return bool(eval(expression, {"np": np, "numba": numba}))


def compiles(expression):
    """Whether it compiles and runs, with a 3-D array as `a`."""
    function = eval(f"lambda a: {expression}", {"np": np})
    return numba.njit(function)(np.ones((2, 2, 2))) is not None


def has_type(name):
    """Whether compiled code can name it at all."""
    cpu_target.target_context.refresh()
    return bool(cpu_target.typing_context.resolve_value_type(pkgutil.resolve_name(name)))


def answer(kind, text):
    try:
        return globals()[kind](text)
    except Exception:
        return False


if __name__ == "__main__":
    gc.disable()
    warnings.simplefilter("ignore")
    answers = [answer(kind, text) for kind, text in json.load(sys.stdin)]
    json.dump({"numba": numba.__version__, "numpy": np.__version__, "answers": answers}, sys.stdout)
