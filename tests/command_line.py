"""Small projects on disk, and the `numbafix` command run on them."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from numbafix.cli.app import run

COMMAND = [sys.executable, "-m", "numbafix"]
RULE = "jit-above-staticmethod"
BROKEN = """\
from numba import njit


class Scale:
    @njit
    @staticmethod
    def double(x):
        return 2 * x


print(Scale.double(4))
"""
FIXED = BROKEN.replace("@njit\n    @staticmethod", "@staticmethod\n    @njit")

# The fault in one file shows only in the other.
LINKED = {
    "kernels.py": """\
from numba import njit


@njit
def total(rows):
    result = 0.0
    for row in rows:
        for value in row:
            result += value
    return result
""",
    "main.py": """\
from kernels import total

table = [[1.0, 2.0], [3.0, 4.0]]
print(total(table))
""",
}

# A list that reaches its kernel through more code than a keystroke has time to look at.
_FILLER = "\n    pass" * 60
_RELAYS = "".join(f"def relay_{n}():{_FILLER}\n    return relay_{n + 1}()\n" for n in range(8))
FAR = f"{LINKED['kernels.py']}{_RELAYS}def relay_8():\n    return VALUE\ntotal(relay_0())\n"

# The source does not show what `function` may raise, so the fix rests on an assumption.
ASSUMING = """\
from numba import njit


@njit
def checked(x):
    if x < 0:
        raise ValueError("negative")
    return x


@njit
def or_zero(function, x):
    try:
        return function(x)
    except ValueError:
        return 0


print(or_zero(checked, 6), or_zero(checked, -1))
"""


@dataclass
class Done:
    status: int
    out: str
    err: str
    raw: bytes

    @property
    def json(self):
        return json.loads(self.out)


def numbafix(*arguments, stdin=None):
    """Run the command in this process, in the working folder."""
    with CliRunner().isolation(input=stdin) as (out, err, *_):
        status = run([str(argument) for argument in arguments])
        sys.stdout.flush()
        sys.stderr.flush()
        raw, errors = out.getvalue(), err.getvalue()
    return Done(status, raw.decode(errors="replace"), errors.decode(), raw)


def write(files, folder="."):
    for name, content in files.items():
        file = Path(folder, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())


def contents(folder="."):
    """Every file that is not in a hidden folder."""
    files = (file.relative_to(folder) for file in Path(folder).rglob("*") if file.is_file())
    return {
        file.as_posix(): Path(folder, file).read_bytes()
        for file in files
        if not any(part.startswith(".") for part in file.parts[:-1])
    }


def notebook(*cells, **layout):
    """A notebook with a Markdown cell, and then these code cells."""
    output = {"name": "stdout", "output_type": "stream", "text": ["caf\xe9\n"]}
    code = {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": [output]}
    listed = [{"cell_type": "markdown", "metadata": {}, "source": ["# Title"]}]
    listed += [code | {"source": cell.splitlines(keepends=True)} for cell in cells]
    book = {"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(book, **{"indent": 1, "ensure_ascii": False} | layout) + "\n"


def git(*arguments, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment["GIT_CONFIG_GLOBAL"] = os.devnull
    command = ["git", *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, env=environment, **options)


def commit_all():
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Start")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("FORCE_COLOR", "NUMBAFIX_DEBUG", "VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(variable, raising=False)
