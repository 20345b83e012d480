"""Stores that Numba removes from a function in which it has inlined a closure."""

import pytest
from programs import assert_fixed, run
from snippets import kernel, rules

ABOVE = """
from collections import namedtuple

Pair = namedtuple("Pair", "left right")

@njit
def first(rows):
    return rows[0]
"""
DROPPED = {
    "a row": "for row in a:\n    row[0] = x\n    row[1] += n",
    "a row as a whole": "for i, row in enumerate(a):\n    row /= i + 2",
    "a slice of a row": "for row, i in zip(a, k):\n    row[1:] *= i",
    "a view of a row": "for row in a:\n    tail = row[1:]\n    tail[0] = x",
    "an unpacked row": "top, _, _ = a\ntop[0] = x",
    "a value of a dict": "d = {1: a[0]}\nfor v in d.values():\n    v[0] = x",
    "a default": "d = {1: a[0]}\nd.get(1, a[1])[0] = x",
    "a helper's view": "top = first(a)\ntop[0] = x",
    "another name": "same = np.asarray(a)\nsame[0, 0] = x",
    "a field": "pair = Pair(a[0], a[1])\nfor i in range(n):\n    pair.right[i] += x",
    "an item of a display": "rows = [a[0], a[1]]\nrows[1][0] = x",
    "after appending": "rows = [a[0]]\nv = np.ones(4)\nrows.append(v)\nv[0] = x\na[1] = rows[1]",
}
KEPT = {
    "by index": "for i in range(3):\n    row = a[i]\n    row[0] = x",
    "used afterwards": "for row in a:\n    row[0] = x\n    n += int(row[1])\nk[0] = n",
    "in an inner loop": "for row in a:\n    for j in range(n):\n        row[j] = x",
    "a view of a local": "b = a.copy()\nflat = b.ravel()\nflat[0] = x\na[:] = b",
    "a number": "for i in k:\n    i += 1",
    "scratch space": "seen = np.zeros(3)\nk[0] = seen.size\nseen[0] = 1",
    "an argument's attribute": "a.T[0] = x\na.real[1] = x",
}


def program(body, closure="sizes = [len(row) for row in a]"):
    return kernel(f"{closure}\n{body}\nreturn a, sizes", above=ABOVE)


CALLED = "def size(rows):\n    return len(rows)\nsizes = size(a)"


@pytest.mark.parametrize("name", DROPPED)
def test_a_store_that_numba_drops_is_kept(name):
    assert_fixed(program(DROPPED[name], CALLED))


@pytest.mark.parametrize("name", KEPT)
def test_a_store_that_numba_keeps_is_not_reported(name):
    code = program(KEPT[name])
    assert not run(code, compiled=True).fault(run(code, compiled=False).output)
    assert rules(code) == []


def test_a_function_without_a_closure_is_not_reported():
    assert rules(program(DROPPED["a row"], "sizes = n")) == []


def test_a_fix_that_adds_a_comprehension_keeps_the_store():
    assert_fixed(program(DROPPED["a row"], "sizes = sum(len(row) for row in a)"))


def test_the_field_of_a_record_is_kept():
    below = 'a = np.zeros(2, [("mass", "f8")])\nprint(f(a, 0, 1.5, 2))'
    body = f'{CALLED}\nfor body in a:\n    body["mass"] = x\nreturn a, sizes'
    assert_fixed(kernel(body, below=below))
