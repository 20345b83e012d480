"""Where a fix puts the imports that it needs, and when it drops those that it has used up."""

import pytest
from programs import fix

QUEUE = "@njit\ndef {}():\n    q = deque([1])\n    return q.pop()\n"
TABLE = "@njit\ndef f():\n    return {i: 1 for i in range(2)}\n"
GLOBAL = "W = [1.0]\n@njit\ndef f():\n    return W[0]\n"
NJIT = "from numba import njit\n"
DEQUE = "from collections import deque\n"
TYPED = "from numba import njit, types\nfrom numba.typed import Dict\n"


def header_after(header, body, **others):
    outcome = fix({"main.py": f"{header}\nSTART = 0\n{body}", **others})
    assert outcome.applied
    return outcome.texts["main.py"].partition("\nSTART")[0]


@pytest.mark.parametrize(
    ("before", "body", "after"),
    [
        (f"import os\n\n{NJIT}", GLOBAL, f"import os\n\nimport numpy as np\n{NJIT}"),
        (
            f"import h5py\nimport pandas\nfrom a import b\n{NJIT}",
            GLOBAL,
            f"import h5py\nimport numpy as np\nimport pandas\nfrom a import b\n{NJIT}",
        ),
        (f"{NJIT}from numpy import pi\n", TABLE, f"{TYPED}from numpy import pi\n"),
        (
            f"{NJIT}import numpy\nimport os\n",
            TABLE,
            TYPED.replace("s\n", "s\nimport numpy\n") + "import os\n",
        ),
        (
            "from numba import int8, int16, njit, uint8\n",
            TABLE,
            "from numba import int8, int16, njit, types, uint8\nfrom numba.typed import Dict\n",
        ),
        (
            f"import os\nos.environ['A'] = '1'\n{NJIT}",
            GLOBAL,
            f"import os\nos.environ['A'] = '1'\nimport numpy as np\n{NJIT}",
        ),
    ],
)
def test_new_import_keeps_the_order(before, body, after):
    assert header_after(before, body) == after


def test_library_goes_between_the_standard_ones_and_the_projects_own():
    after = header_after("import os\n\nfrom lib import njit\n", GLOBAL, **{"lib.py": NJIT})
    assert after == "import os\n\nimport numpy as np\n\nfrom lib import njit\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{DEQUE}\n{NJIT}", NJIT),
        (f'"""Doc."""\n\n{DEQUE}\n{NJIT}', f'"""Doc."""\n\n{NJIT}'),
        (f"import os\n{DEQUE}\n{NJIT}", f"import os\n\n{NJIT}"),
        (f"from collections import abc, deque\n{NJIT}", f"from collections import abc\n{NJIT}"),
    ],
)
def test_import_goes_with_the_last_of_its_uses(before, after):
    assert header_after(before, QUEUE.format("f") + QUEUE.format("g")) == after


@pytest.mark.parametrize(
    ("header", "rest", "user"),
    [
        (DEQUE, "q = deque()", ""),
        (DEQUE, "__all__ = ['deque']", ""),
        (DEQUE.replace("\n", "  # noqa: F401\n"), "", ""),
        (DEQUE, "", "from main import deque"),
        (DEQUE, "", "import main\nmain.deque()"),
        (DEQUE, "", "from main import *\ndeque()"),
    ],
)
def test_import_stays_while_something_may_need_it(header, rest, user):
    after = header_after(header + NJIT, QUEUE.format("f") + rest, **{"user.py": user})
    assert after == header + NJIT


def test_import_that_one_fix_uses_up_and_another_needs():
    rows = "@njit\ndef f(a):\n    return array([numpy.ones(2) for _ in a])\n"
    mean = "@njit\ndef g():\n    return numpy.mean([1.0])\n"
    text = fix(f"import numpy\n{NJIT}from numpy import array\n{rows}{mean}").texts["main.py"]
    assert "numpy.mean(numpy.array([1.0]))" in text or "import array" in text
