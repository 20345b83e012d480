"""A call on which the sides differ, as Python that can be pasted."""

import re

import numpy as np

from numbafix.runtime.frozen import Obj
from numbafix.runtime.trials.outcome import Outcome
from numbafix.verify.comparing.judge import Judgement
from numbafix.verify.comparing.literals import failure, literal, short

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
        f"original: {short(literal(difference.old))}",
        f"rewrite:  {short(literal(difference.new))}",
    ]


def _ending(outcome: Outcome) -> str:
    if outcome.error:
        return failure(outcome.error)
    return f"returns {short(literal(outcome.results[-1]))}"
