"""How closely floats have to agree."""

import re
from typing import Any

import numpy as np

from numbafix.verify.comparing.values import Tolerance
from numbafix.verify.examining.ledger import Ledger
from numbafix.verify.inputs.examples import Base
from numbafix.verify.inputs.profile import walk
from numbafix.verify.reading.changes import Change

_RTOL = {  # by single precision, and by `fastmath`
    (False, False): 1e-10,
    (False, True): 1e-8,
    (True, False): 1e-4,
    (True, True): 1e-3,
}


def tolerance_for(ledger: Ledger, change: Change, bases: list[Base]) -> Tolerance:
    """It follows the original, so that a rewrite cannot widen its own tolerance."""
    assert change.old is not None
    held = (v for b in bases for _, v in walk(b.sample.arguments | b.sample.globals))
    narrow = any(_is_single(value) for value in held)
    options = str(ledger.runs.original.options.get(change.old.key, "")) + str(change.old.decorators)
    text = options + "".join(statement.text for statement in change.old.statements)
    narrow |= bool(re.search(r"float32|complex64|\bf4\b|\bsingle\b", text))
    fast = any("fastmath" in found for found in ledger.runs.original.options.values())
    rtol = _RTOL[narrow, fast or "fastmath" in options]
    return Tolerance(
        rtol if ledger.settings.rtol is None else ledger.settings.rtol, ledger.settings.atol
    )


def _is_single(value: Any) -> bool:
    typed = isinstance(value, np.ndarray | np.generic)
    return typed and value.dtype in (np.float16, np.float32, np.complex64)
