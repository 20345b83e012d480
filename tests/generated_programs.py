"""A Hypothesis strategy for small Numba programs, and the property that `fix` must keep.

A program has a table, a kernel put together from list and dict idioms, and a caller. The parts
are chosen freely, so the traps (shared rows, writes, edits between calls) meet every idiom.
"""

import io
import re
import tokenize
from textwrap import dedent, indent

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from programs import fix, run, same_output

# Upper-case words are placeholders. Every row has at least two items, every table two rows.
TABLES = [
    "TABLE = [[NUM, NUM, NUM], [NUM, NUM, NUM]]",
    "TABLE = [[NUM, NUM], [NUM, NUM, NUM], [NUM, NUM]]  # ragged",
    "TABLE = [\n    [NUM, NUM],  # first\n    [NUM, NUM],\n]",
    "TABLE = [[NUM + a * b for b in range(3)] for a in range(3)]",
    "TABLE = [[NUM + b for b in range(a + 2)] for a in range(3)]",
    "TABLE = []\nfor a in range(3):\n    TABLE.append([NUM + a, NUM])",
    "TABLE = [[KIND(w) for w in line.split()] for line in ('3 1 2', '5 4')]",
    "TABLE = [[NUM, NUM]] * 2",
    "first = [NUM, NUM]\nTABLE = [first, [NUM, NUM]]",
]
READS = [
    "for ROW in ARG:\n    ACC += ROW[0] - ROW[-1]",
    "for IDX in range(len(ARG)):\n    ACC += IDX * sum(ARG[IDX])",
    "for IDX, ROW in enumerate(ARG):\n    ACC += IDX + max(ROW)",
    "ACC += len(ARG[0] + ARG[1])  # joined",
    "ACC += sum(ARG[1] * 2)",
    "if ARG[0] == ARG[1]:\n    ACC += 100",
    "if ARG[0] < ARG[1]:\n    ACC += 7",
    "if ARG[0] and ARG[1][0] in ARG[0]:\n    ACC += 3",
    "ACC += sorted(ARG[1])[0] + ARG[0].count(ARG[0][0])",
    "TMP = ARG[0][:]\nTMP[0] += 1\nACC += TMP[0] - ARG[0][0]",
    "TMP = ARG[1][1:]\nTMP.append(TMP[0])\nACC += len(TMP)",
    "for ROW in ARG[1:]:\n    ACC += sum(ROW[:1])",
    "TMP = {IDX: 0 for IDX in range(COUNT)}\nTMP[0] += 0.5\nACC += TMP[0]",
    "TMP = {COUNT: [COUNT] for COUNT in range(3)}\nACC += TMP[COUNT][0]",
    "TMP = {}\nfor IDX in range(3):\n    TMP[IDX % 2] = TMP.get(IDX % 2, 0) + 1\nACC += TMP[0]",
    "TMP = [0] * COUNT\nTMP[0] = ARG[0][0] / 4\nACC += TMP[0]",
    "ACC += WEIGHTS[COUNT] * len(WEIGHTS)",
    "ACC += RATES[COUNT] + RATES[1]",
    "ACC += SETTINGS['gain'] * SETTINGS['n']",
]
WRITES = [
    "ARG[0][0] += 1",
    "ARG[1][1] = ARG[1][1] / 2",
    "for ROW in ARG:\n    for IDX in range(len(ROW)):\n        ROW[IDX] = ROW[IDX] / 2",
    "ARG[0], ARG[1] = ARG[1], ARG[0]",
    "TMP = ARG[0][:]\nARG[0][0] = ARG[0][1]\nACC += TMP[0]",
    "ARG[0].append(ARG[1][0])",
    "ARG[1].sort()",
    "ARG[0].reverse()",
    "ARG.append([x + 1 for x in ARG[0]])",
]
CALLERS = [
    "print(float(CALL))",
    "result = CALL\nprint(float(result))",
    "for _ in range(2):\n    print(float(CALL))",
    "print([float(CALL) for _ in range(2)])",
    "for _ in range(2):\n    TABLE[0][1] += 1  # between the calls\n    print(float(CALL))",
    "def once(TABLE):\n    return CALL\nfor _ in range(2):\n    print(float(once(TABLE)))",
    "def bump():\n    TABLE[1][0] += 2\nfor _ in range(2):\n    bump()\n    print(float(CALL))",
    "alias = TABLE\nfor _ in range(2):\n    print(float(CALL), float(alias[0][0]))",
    "ROW = TABLE[0]\nprint(float(CALL))\nprint(float(ROW[0]))",
]
ENDINGS = ["", "print([[float(x) for x in r] for r in TABLE])", "print(len(TABLE + TABLE))"]
STYLES = [
    ("from numba import njit", "@njit"),
    ("import numba", "@numba.njit(cache=False)"),
    ("import numpy\nimport numba as nb", "@nb.jit(nopython=True)"),
    ("from typing import Dict, List\nimport types\nfrom numba import njit as fast", "@fast"),
    ("import numpy as np\nfrom numba import (\n    njit,  # compiler\n)", "@njit  # hot"),
]
NAMES = {
    "TABLE": ["table", "grid", "rows", "data"],
    "ARG": ["rows", "cells", "m"],
    "ROW": ["row", "line", "new_row"],
    "ACC": ["total", "result", "acc"],
    "IDX": ["i", "k", "item"],
    "COUNT": ["n", "size"],
}
GLOBALS = {
    "WEIGHTS": "WEIGHTS = [0.5, 1.5, 2.5]",
    "RATES": "RATES = {1: 0.25, 2: 0.75}",
    "SETTINGS": "SETTINGS = {'gain': 0.5, 'n': 3}",
}
FUNCTION = "DECORATOR\ndef score(ARG, COUNT):\n    # begin\n    ACC = 0.0\nBODY\n    return ACC"
METHOD = """\
class Model:
    def __init__(self):
        self.scale = 1.5
        self.calls = 0

    DECORATOR
    def score(self, ARG, COUNT=2):
        '''The score.'''
        self.calls += 1
        ACC = self.scale * self.calls
BODY
        return ACC


model = Model()"""


@st.composite
def programs(draw):
    def pick(choices):
        return draw(st.sampled_from(choices))

    imports, decorator = pick(STYLES)
    parts = draw(st.lists(st.sampled_from(READS), min_size=1, max_size=3))
    parts += draw(st.lists(st.sampled_from(WRITES), max_size=2))
    parts = [part.replace("TMP", f"tmp{n}") for n, part in enumerate(draw(st.permutations(parts)))]
    is_method, apart = draw(st.booleans()), draw(st.booleans())
    body = indent("\n".join(parts), "    " * (1 + is_method))
    kernel = (METHOD if is_method else FUNCTION).replace("BODY", body)
    constants = [line for name, line in GLOBALS.items() if name in body]
    library = "\n\n\n".join([imports, *constants, kernel.replace("DECORATOR", decorator)])

    callee = ("lib." if apart else "") + ("model.score" if is_method else "score")
    call = pick([f"{callee}(TABLE, 2)", f"{callee}(COUNT=1, ARG=TABLE)"])
    script = "\n".join([pick(TABLES), pick(CALLERS).replace("CALL", call), pick(ENDINGS)]).strip()
    if draw(st.booleans()):
        script = f"def main():\n{indent(script, '    ')}\n\n\nmain()"
    files = (
        {"lib.py": library, "main.py": f"import lib\n\n{script}"}
        if apart
        else {"main.py": f"{library}\n\n\n{script}"}
    )

    kind, unit = pick(["int", "float"]), pick(["    ", "  ", "\t"])
    words = {name: pick(choices) for name, choices in NAMES.items()} | {"KIND": kind}

    def fill(match):
        if match[0] == "NUM":
            return str(draw(st.integers(0, 5)) * (1 if kind == "int" else 0.5))
        return words.get(match[0], match[0])

    return {
        path: re.sub(r"\b[A-Z]{3,}\b", fill, dedent(text)).replace("    ", unit) + "\n"
        for path, text in files.items()
    }


def drawn(strategy, count, start):
    """That many distinct programs, or all that there are."""
    found = {}

    @seed(start)
    @settings(
        max_examples=count * 3,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def draw(files):
        found[repr(files)] = files

    draw()
    # Hypothesis draws runs of similar programs, so take every third.
    return list(found.values())[:: max(len(found) // count, 1)][:count]


def comments(files):
    tokens = (t for s in files.values() for t in tokenize.generate_tokens(io.StringIO(s).readline))
    return sorted(token.string for token in tokens if token.type == tokenize.COMMENT)


def judge(files, *, compiled):
    """Assert that `fix` did no harm. Returns "fixed", "partly fixed" or "declined"."""
    before = run(files, compiled=False)
    assert not before.error, before.error
    outcome = fix(files)
    shown = "\n".join(["", *files.values(), "----- became", *outcome.texts.values()])
    left = [finding for finding in outcome.remaining if finding.severity != "hint"]
    if not outcome.applied:
        assert left, shown
        return "declined"
    after = run(outcome.texts, compiled=False)
    assert not after.error, after.error + shown
    assert same_output(after.output, before.output), before.output + after.output + shown
    assert comments(outcome.texts) == comments(files), shown
    assert not fix(outcome.texts).applied, shown
    if compiled and not left:
        fault = run(outcome.texts, compiled=True).fault(before.output)
        # A check that raises is no harm, but it is no fix either.
        if "is not a 64-bit integer" in fault:
            return "partly fixed"
        assert not fault, fault + shown
    return "partly fixed" if left else "fixed"
