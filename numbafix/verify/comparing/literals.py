"""Frozen values, calls and counterexamples, written as Python that can be pasted."""

import re
from typing import Any

import numpy as np

from numbafix.runtime import arrays
from numbafix.runtime.frozen import Obj, Opaque, Ref, TypedDict, TypedList
from numbafix.runtime.trials.outcome import Error, Outcome
from numbafix.verify.comparing.judge import Judgement
from numbafix.verify.comparing.values import MISSING
from numbafix.verify.inputs.profile import walk

_LONGEST_RESULT = 400
_PREAMBLE = re.compile(r"Failed in |- Resolution failure")  # of Numba's messages
_PLACE = re.compile(r'^File "(?:[^"]*/)?([^"/]+)", line (\d+):', re.MULTILINE)


def literal(value: Any, depth: int = 8) -> str:
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, np.generic) and not isinstance(value, float | np.void):
        plain = literal(value.item())
        return plain if value.dtype in (bool, np.int64) else f"np.{value.dtype.name}({plain})"
    if isinstance(value, float):
        return {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf"}.get(str(value), str(value))
    if isinstance(value, Ref):
        return value.qualname or value.module
    if isinstance(value, Opaque):
        return "missing" if value is MISSING else f"<{value.name}, as in the run>"
    if not isinstance(value, Obj | list | tuple | dict | set):
        return repr(value)
    return _container(value, depth - 1) if depth else "..."


def _container(value: Any, depth: int) -> str:
    if isinstance(value, Obj):
        parts = [f"{name}={literal(part, depth - 1)}" for name, part in value.attributes.items()]
        if value.kind == "tuple":
            return f"{value.of.qualname}({', '.join(parts)})"
        if value.kind == "method":
            return f"<method {value.of.qualname}>"
        return f"instance({', '.join([value.of.qualname, *parts])})"
    if isinstance(value, dict):
        text = ", ".join(f"{literal(k, depth)}: {literal(v, depth)}" for k, v in value.items())
        return f"typed_dict({{{text}}})" if isinstance(value, TypedDict) else f"{{{text}}}"
    text = ", ".join(literal(item, depth) for item in value)
    if isinstance(value, list):
        return f"typed_list([{text}])" if isinstance(value, TypedList) else f"[{text}]"
    if isinstance(value, tuple):
        return f"({text}{',' if len(value) == 1 else ''})"
    return f"{{{text}}}" if value else "set()"


def _array(value: arrays.Array) -> str:
    dtype = "bool" if value.dtype == bool else f"np.{value.dtype.name}"
    dtype = (
        dtype
        if value.dtype.kind in "biufc"
        else repr(value.dtype.descr if value.dtype.names else value.dtype.str)
    )
    if not value.size or (value.size > 4 and value.dtype.kind in "iuf" and not value.any()):
        return f"np.zeros({value.shape}, dtype={dtype})"
    implied = value.dtype in (np.float64, np.int64, bool)
    order = ', order="F"' if arrays.layout(value) == "F" else ""
    return f"np.array({literal(value.tolist(), 32)}{'' if implied else f', dtype={dtype}'}{order})"


def size(calls: tuple[dict[str, Any], ...]) -> int:
    """Smaller for an input that is easier to read."""

    def cost(value: Any) -> int:
        if isinstance(value, np.ndarray) and value.size > 200:
            return 20 * value.size
        return len(literal(value, 1))

    return sum(cost(value) for call in calls for _, value in walk(call))


_HELPERS = {
    "instance": "def instance(cls, /, **state):\n"
    "    made = object.__new__(cls); vars(made).update(state); return made",
    "replaced": "def replaced(made, /, **state):\n    vars(made).update(state); return made",
    "typed_list": "def typed_list(items, item_type=None):\n    return numba.typed.List(items)",
    "typed_dict": "def typed_dict(table):\n"
    "    made = numba.typed.Dict(); made.update(table); return made",
}


_EDITS = {list: "{}[:] = {}", dict: "{}.update({})", Obj: "vars({}).update(vars({}))"}


def counterexample(qualname: str, judgement: Judgement) -> str:
    example, lines = judgement.example, []
    conversion = example.base.conversion
    for number, call in enumerate(example.calls):
        if not number or call is not example.calls[0]:
            first: dict[int, str] = {}
            for name, value in call.items():
                shared = isinstance(value, list | dict | np.ndarray) and first.get(id(value))
                first.setdefault(id(value), name)
                form = _EDITS.get(type(value)) if number and example.in_place else None
                lines.append((form or "{} = {}").format(name, shared or literal(value)))
        sources = {n: e.source for n, e in conversion.arguments.items()} if conversion else {}
        passed = {n: s for n, s in sources.items() if s != n or n in call} or {n: n for n in call}
        lines.append(_call(qualname, passed))
    text = "\n".join(lines)
    helpers = [source for word, source in _HELPERS.items() if re.search(rf"\b{word}\(", text)]
    return "\n".join([*helpers, text, *(f"# {line}" for line in _account(judgement))])


def _call(qualname: str, passed: dict[str, str]) -> str:
    launch = f"[{passed.pop('launch')}]" if "launch" in passed else ""
    if "cls" in passed and "." in qualname:
        qualname = f"{passed.pop('cls')}.{qualname.rpartition('.')[2]}"
    arguments = [source if launch else f"{name}={source}" for name, source in passed.items()]
    return f"{qualname}{launch}({', '.join(arguments)})"


def _account(judgement: Judgement) -> list[str]:
    difference = judgement.difference
    if difference is None or difference.place == "the exception":
        return [
            f"original: {_ending(judgement.original)}",
            f"rewrite:  {_ending(judgement.rewrite)}",
        ]
    return [
        f"{difference.place}" + (f", {judgement.why}" if judgement.why else ""),
        f"original: {_short(literal(difference.old))}",
        f"rewrite:  {_short(literal(difference.new))}",
    ]


def _ending(outcome: Outcome) -> str:
    if outcome.error:
        return failure(outcome.error)
    return f"returns {_short(literal(outcome.results[-1]))}"


def failure(error: Error) -> str:
    """What happened, in one line that follows "it"."""
    message = re.sub(r"\x1b\[[\d;]*m", "", error.message)
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    cause, *rest = [line for line in lines if not _PREAMBLE.match(line)] or [""]
    if cause.startswith("No implementation of") and rest:
        cause = f"No implementation of {rest[0].removeprefix('>>> ')}"
    if error.stage == "compiling" and (where := _PLACE.search(message)):
        cause = f"{_short(cause).rstrip('.')} (at {where[1]}:{where[2]})"
    else:
        cause = _short(cause)
    return f"raises {error.kind}: {cause}".rstrip(": ") if error.kind else cause


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_RESULT else text[:_LONGEST_RESULT] + " ..."
