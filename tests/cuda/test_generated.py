"""Random kernels, rich in views and aliases: a rewrite has to mean what the original does."""

import os
import random
import re

import programs
from kernels import needs_compiler, run, with_header

FUNCTIONS = """
@cuda.jit(device=True)
def mix(u, v):
    w = np.empty(len(u))
    for n in range(len(u)):
        w[n] = u[n - 1] - v[n]
    return w

@cuda.jit(device=True)
def damp(u):
    if u[0] > 0.5:
        return u
    return np.sin(u) / 2

@cuda.jit(device=True)
def bump(u):
    u[0] += 0.25
    return u[1]
"""
KERNEL = """

@cuda.jit
def kernel(a, b, m, out):
    i = cuda.grid(1)
    if i >= a.shape[0]:
        return
    x = {x}
    y = {y}
    z = a[i] * 2
    s = 0.5
{body}
    out[i] = x + 2 * y + 3 * z + s

a, b = rng.random((2, int("3"))), rng.random((2, 3))  # a width that only a run shows
m, out = rng.random((3, 3)), np.zeros((2, 3))
kernel[1, 3](a, b, m, out)
print(a.round(9).tolist(), b.round(9).tolist(), out.round(9).tolist())
"""
ARRAYS = (
    *("{a} + {a}", "({a}) * {s}", "({a} - {a}) / 2", "np.cos({a})", "np.maximum({a}, {a})"),
    *("mix({a}, {a})", "damp({a})", "{v}.copy()", "{v}[::-1]", "(m @ {v})", "np.sort({a})"),
    *("np.array([{s}, {s}, 1.0])", "np.hstack(({v}[1:], {v}[:1]))", "np.full(3, {s})"),
)
NUMBERS = ("s", "0.5", "{v}[0]", "{v}[-1]", "np.mean({a})", "np.max({a})", "bump({v})")
STATEMENTS = (
    *("{n} = {a}", "{n} = {a}", "{n} = {v}", "{t}[:] = {a}", "{t} += {a}", "{t}[0] = {s}"),
    *("s = {s}", "{t}[1:] = {v}[:-1]", "x, y = y, x", "{t} *= {s}"),
)
HOLDERS = ("x", "y", "z", "a[i]", "b[i]")


class Filler(dict):
    def __init__(self, rng, depth):
        self.rng, self.depth = rng, depth

    def __missing__(self, kind):
        if kind in "nvt":
            return self.rng.choice(HOLDERS[:3] if kind == "n" else HOLDERS)
        options = ARRAYS if kind == "a" else NUMBERS
        if self.depth == 0 or self.rng.random() < 0.3:
            options = ("{v}",) if kind == "a" else NUMBERS[:4]
        return self.rng.choice(options).format_map(Filler(self.rng, max(self.depth - 1, 0)))


def block(rng, indent):
    for _ in range(rng.randint(1, 3)):
        if len(indent) < 12 and rng.random() < 0.35:
            yield indent + rng.choice([f"for r{len(indent)} in range(3):", "if x[0] > y[1]:"])
            yield from block(rng, indent + "    ")
        else:
            yield indent + rng.choice(STATEMENTS).format_map(Filler(rng, 2))


def generate(seed):
    rng = random.Random(seed)
    x, y = (rng.choice(["a[i]", "b[i].copy()", "np.ones(3)", "a[i] + b[i]"]) for _ in "xy")
    kernel = KERNEL.format(x=x, y=y, body="\n".join(block(rng, "    ")))
    used = (text for text in FUNCTIONS.split("\n\n") if re.search(r"def (\w+)", text)[1] in kernel)
    return with_header("\n\n".join(used) + kernel)


def narrowed(program):
    """With rows of length 1 in `a`, which NumPy broadcasts."""
    return program.replace('int("3")', 'int("1")')


@needs_compiler
def test_a_fix_computes_the_same():
    seeds, fixed, stopped = range(int(os.environ.get("NUMBAFIX_GENERATED_KERNELS", 30))), 0, 0
    for seed in seeds:
        program = generate(seed)
        outcome = programs.fix(program, select=frozenset({"cuda"}), unsafe_fixes=True)
        if outcome.remaining:
            assert all(finding.declined for finding in outcome.remaining)
            continue
        fixed += 1
        rewritten = outcome.texts["main.py"]
        case = f"seed {seed}:\n{program}\n{rewritten}"
        expected, got = run(program, compiled=False), run(rewritten, compiled=seed % 10 == 0)
        assert not expected.error and not got.error, case
        assert programs.same_output(got.output, expected.output), case

        if any(step.fix.assumption for step in outcome.applied):
            continue
        expected, got = (run(narrowed(text), compiled=False) for text in (program, rewritten))
        if got.error.startswith("AssertionError"):
            stopped += 1
        elif not expected.error:
            assert programs.same_output(got.output, expected.output), case
    assert fixed > len(seeds) / 2 and stopped
