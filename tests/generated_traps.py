"""Programs in which the obvious fix compiles, and prints something else.

There are three kinds: state that compiling would freeze, numbers that a conversion would change,
and typed containers that would reach Python code. Each kind also has harmless members.
"""

from textwrap import indent

from hypothesis import strategies as st

HEAD = "import json\nimport pickle\nimport sys\n\nimport numpy as np\nfrom numba import njit\n"

# The first value, an expression that reads it, another value, and a change in place.
STATES = [
    ("2.0", "STATE", "5.0", None),
    ("[2.0, 3.0]", "STATE[1]", "[7.0, 8.0]", "STATE[1] = 9.0"),
    ("{'gain': 2.0}", "STATE['gain']", "{'gain': 4.0}", "STATE['gain'] += 1"),
    ("np.ones(2)", "STATE[0]", "np.zeros(2)", "STATE[0] = 3.0"),
    ("{'w': np.ones(2)}", "STATE['w'][0]", "{'w': np.zeros(2)}", "STATE['w'][0] = 3.0"),
]
# A function of the library, and its use by the script.
ROUTES = [
    ("pass", "pass"),
    ("pass", "lib.state = NEW"),
    ("pass", "setattr(lib, 'state', NEW)"),
    ("pass", "vars(lib).update(state=NEW)"),
    ("global state\nstate = NEW", "lib.change()"),
    ("globals()['state'] = NEW", "lib.change()"),
    ("sys.modules[__name__].state = NEW", "lib.change()"),
    ("EDIT", "lib.change()"),
    ("pass", "EDIT"),
]
HOMES = [
    "state = FIRST",
    "def load():\n    global state\n    state = FIRST\n\n\nload()",
    "if len(sys.argv) < 9:\n    state = FIRST\n    print(float(kernel(0.5)))",
]

NUMBERS = ["3", "-2", "2**53 + 1", "1_700_000_000_000_000_001"]
TABLES = [
    "[[BIG, 0.5], [BIG + 2, 1.5]]",
    "[[BIG + k, k / 2] for k in range(3)]",
    "[[BIG, 0.5, 2.0], [BIG + 2, 1.5]]",
]
USES = [
    "return int(rows[1][0] - rows[0][0])",
    "return rows[1][0]",
    "gap = 0\nfor k in range(1):\n    gap = rows[1][k] - rows[0][k]\nreturn int(gap)",
]
FORMULAS = ["n**-k", "n**k", "n ** (k - 3)", "n**2", "1 << n", "n * n * k"]
UPDATES = ["self.level += x", "self.level = x / 2", "self.level = max(self.level, x + 9)"]

MAKERS = [
    "table = {}\nfor key in keys:\n    table[key] = table.get(key, 0) + 1",
    "table = {key: 0 for key in keys}\nfor key in keys:\n    table[key] += 0.5",
    "table = {key: [1] for key in keys}",
    "table = {}\nfor key in keys:\n    table[key] = float(np.mean([1.0, 2.0]))",
]
RESULTS = [("table", "table"), ("len(keys), table", "_, table")]
CONSUMERS = [
    "len(table)",
    "json.dumps(table)",
    "isinstance(table, dict)",
    "table",
    "[table]",
    "table['a'] == [1]",
    "type(pickle.loads(pickle.dumps(table))).__name__",
]


def _block(code, levels=1):
    return indent(code, "    " * levels)


@st.composite
def frozen_state(draw):
    first, read, new, edit = draw(st.sampled_from(STATES))
    inside, outside = draw(st.sampled_from(ROUTES))
    read = read.replace("STATE", "state")
    code = f"@njit\ndef kernel(x):\n    return x * {read}"
    # A kernel's own reading of a number or an array is frozen by the user's choice.
    if first[0] not in "[{" or draw(st.booleans()):
        code = f"def helper(x):\n    return x * {read}\n\n\n" + code.replace(read, "helper(1.0)")
    home = draw(st.sampled_from(HOMES)).replace("FIRST", first)

    def filled(text, name):
        return text.replace("NEW", new).replace("EDIT", (edit or "pass").replace("STATE", name))

    change = f"def change():\n{_block(filled(inside, 'state'))}"
    call = "print(float(lib.kernel(1.5)))"
    return {
        "lib.py": "\n\n".join([HEAD, code, change, home]) + "\n",
        "main.py": f"{HEAD}import lib\n\n{call}\n{filled(outside, 'lib.state')}\n{call}\n",
    }


@st.composite
def changed_numbers(draw):
    def pick(choices):
        return draw(st.sampled_from(choices))

    big = pick(NUMBERS)
    table = (
        f"@njit\ndef kernel(rows):\n{_block(pick(USES))}\n\n\n"
        f"print(kernel({pick(TABLES).replace('BIG', big)}))"
    )
    helper = (
        f"def term(n, k):\n    return {pick(FORMULAS)}\n\n\n"
        "@njit\ndef kernel(n, k):\n    return 1.0 * term(n, k)\n\n\n"
        f"print(kernel({pick(['2', '7'])}, {pick(['2', '4'])}))"
    )
    method = (
        f"class Meter:\n    def __init__(self):\n        self.level = {big}\n\n"
        f"    @njit\n    def add(self, xs):\n        for x in xs:\n{_block(pick(UPDATES), 3)}\n\n\n"
        "meter = Meter()\nmeter.add(np.zeros(0))\nprint(meter.level)"
    )
    return {"main.py": f"{HEAD}\n\n{pick([table, helper, method])}\n"}


@st.composite
def escaping_containers(draw):
    returned, target = draw(st.sampled_from(RESULTS))
    body = f"{draw(st.sampled_from(MAKERS))}\nreturn {returned}"
    if draw(st.booleans()):
        code, callee = f"@njit\ndef count(keys):\n{_block(body)}", "count"
    else:
        code = f"class Counter:\n    @njit\n    def count(self, keys):\n{_block(body, 2)}"
        callee = "Counter().count"
    path = draw(st.sampled_from(["lib.py", "lib/__init__.py"]))
    use = f"{target} = lib.{callee}(('a', 'b', 'a'))\nprint({draw(st.sampled_from(CONSUMERS))})"
    return {path: f"{HEAD}\n\n{code}\n", "main.py": f"{HEAD}import lib\n\n{use}\n"}


KINDS = {
    "frozen state": frozen_state(),
    "changed numbers": changed_numbers(),
    "escaping containers": escaping_containers(),
}
