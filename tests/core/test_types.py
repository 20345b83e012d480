"""What inference claims of an expression holds of its real value. Unknown is never wrong."""

import ast

import numpy as np
import pytest

from numbafix.engine import Engine
from numbafix.values import UNKNOWN, Array, DictOf, ListOf, Scalar, SetOf, TupleOf, options

SETTING = """\
import math
import numpy as np
n, x, z = 3, 0.5, 1j
ints, floats, flags = np.arange(1, 7), np.linspace(0.5, 3, 6), np.arange(6) > 2
small, singles = ints.astype(np.uint8), floats.astype(np.float32)
grid, waves = ints.reshape(2, 3), floats * z
counts, table = [1, 2, 3], {"a": 1}
"""
ARRAYS = ["ints", "floats", "flags", "small", "singles", "grid", "waves"]
OF_ANY_ARRAY = """
    np.abs(A); abs(A); np.sqrt(A); np.floor(A); np.round(A); np.square(A); np.sign(A); np.isnan(A)
    np.sum(A); A.sum(axis=0); A.sum(dtype=float); A.prod(); A.mean(); A.std(); A.var(); A.max()
    np.median(A); A.argmax(); A.any(axis=0); A.sum(axis=0, keepdims=True); np.nansum(A)
    A.mean(dtype=np.float32); np.cumsum(A); A.cumsum(dtype=float); np.diff(A); np.cumprod(A)
    np.clip(A, 0.5, 2.5); A.clip(1, 2); A.clip(max=2.5); np.maximum(A, 0.5); np.maximum(A, 1)
    np.add(A, A); np.add(A, A, dtype=complex); np.power(A, 2); np.hypot(A, 1)
    A.copy(); np.mod(A, 2)
    A + A; A * 2; A / 2; A / A; A * 0.5; A ** 2; A // 2; A % 2; A + ints[:1]; A * singles[:1]
    A + small[:1]; A @ A.T; np.dot(A, A.T); np.outer(A, A); np.where(A, 1, 0.5); np.where(A, A, A)
    A[0]; A[1:]; A[A > 1]; A[None]; A[[0, 1]]; A.T; A.ravel(); A.reshape(-1, 1); A.tolist()
    np.array(A); np.array(A, ndmin=3); np.zeros_like(A); np.zeros_like(A, shape=(1, 1, 1))
    np.full_like(A, 0.5); np.concatenate((A, A)); np.concatenate((A, A), axis=None)
    np.concatenate((A, A), dtype=complex); np.vstack((A, A)); np.stack((A, A)); np.hstack((A, A))
    np.column_stack((A, A)); np.sort(A); np.sort(A, axis=None); np.argsort(A, axis=None)
    np.unique(A); np.roll(A, 1); np.expand_dims(A, 0); np.expand_dims(A, (0, 1)); np.linalg.norm(A)
    np.diff(A, prepend=0.5); np.linspace(A, A, 3); np.average(A, returned=True); max(A); A > 1
"""
OTHERS = """
    10 ** 3; 10 ** -3; 2 ** -n; [10 ** e for e in range(-2, 2)]; 2 ** 64; 1 << 70; n / 1; n // x
    -True; +True; ~n; True + True; True & True; True << True; abs(True); abs(z); n % x
    sum(counts); sum(counts, 0.5); sum(counts, start=0.5); max([], default=0.5); min(n, x)
    round(x); round(x, 1); round(x, ndigits=1); divmod(n, x); math.floor(x); math.sqrt(n)
    table.get("b"); table.get("b", x); dict(table, b=x); sorted(counts); counts + [x]; counts * n
    np.arange(n); np.arange(0, 1, 0.5); np.arange(0, 1, step=0.5); np.arange(0, stop=1.5)
    np.full(n, x); np.full((n, n), True); np.eye(n, dtype=int); np.identity(n, int)
    np.linspace(0, z, 3); np.linspace(0, 1, 3, retstep=True); np.array([n, x]); np.array([[n], [n]])
    np.random.rand(n); np.random.randint(0, n, (n, n)); np.random.normal(floats); np.float32(n)
    np.bincount(ints); np.bincount(ints, floats); np.count_nonzero(grid); np.zeros(())
    np.eye(n, n, 0, int); [2 ** k for k in range(0, -4, -1)]; [10 ** e for e in (-1, 1)]
"""


def listed(text):
    return [part.strip() for line in text.strip().split("\n") for part in line.split(";")]


def describes(claim, value):
    def one(option):
        match option:
            case Scalar(dtype="None"):
                return value is None
            case Scalar(dtype="bigint"):
                return isinstance(value, int)
            case Scalar(dtype=dtype):
                return np.ndim(value) == 0 and np.asarray(value).dtype == dtype
            case Array(dtype=dtype, ndim=ndim, contiguous=contiguous):
                return (
                    isinstance(value, np.ndarray | np.generic)
                    and (dtype is None or value.dtype == dtype)
                    and ndim in (None, value.ndim)
                    and (not contiguous or value.flags.c_contiguous)
                )
            case ListOf(item=item) | SetOf(item=item):
                return isinstance(value, list | set) and all(describes(item, v) for v in value)
            case DictOf(value=item):
                return isinstance(value, dict) and all(describes(item, v) for v in value.values())
            case TupleOf(items=items):
                return len(items) == len(value) and all(map(describes, items, value))
        return option == UNKNOWN

    return any(map(one, options(claim)))


def inferred(expressions):
    project = Engine().project({"a.py": SETTING + "\n".join(expressions)})
    statements = project.modules["a.py"].scope.own(ast.Expr)
    return dict(zip(expressions, (project.type_of(s.value) for s in statements), strict=True))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("array", [*ARRAYS, None])
def test_no_claim_is_wrong(array):
    claims = inferred(listed(OF_ANY_ARRAY.replace("A", array) if array else OTHERS))
    scope, wrong = {}, {}
    exec(SETTING, scope)
    for expression, claim in claims.items():
        try:
            value = eval(expression, scope)
        except (TypeError, ValueError):
            continue  # not defined for this array
        if not describes(claim, value):
            wrong[expression] = str(claim)
    assert not wrong
    assert sum(claim != UNKNOWN for claim in claims.values()) > 0.8 * len(claims)


def test_a_countdown_to_zero_keeps_powers_whole():
    [claim] = inferred(["[2 ** k for k in range(n, -1, -1)]"]).values()
    assert claim == ListOf(Scalar("int64"))
