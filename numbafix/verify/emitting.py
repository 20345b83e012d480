"""Writes the comparisons as pytest and Hypothesis tests that run without numbafix."""

import keyword
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from numbafix.model import SUPPORT, NumbafixError
from numbafix.runtime import wire
from numbafix.runtime.frozen import Obj, Ref
from numbafix.runtime.recording.contents import Contents
from numbafix.runtime.trials.converting import alike
from numbafix.verify import emitted
from numbafix.verify.bundling import support_files
from numbafix.verify.comparing import literals
from numbafix.verify.examining.ledger import Examination, Ledger
from numbafix.verify.inputs.examples import Base
from numbafix.verify.inputs.profile import walk
from numbafix.verify.reading.changes import OLD, Changes
from numbafix.verify.verdicts import MARK

_LONGEST_LITERAL = 1500
_MOST_CALLS = 4
_HELPERS = ("Expression", "Function", "both_versions", "call")
_VALUE_HELPERS = ("instance", "named", "stored", "typed_dict", "typed_list")

_HEAD = '''\
{mark}, to be kept and edited. It needs pytest, Hypothesis, NumPy and Numba.
"""Rewritten functions, compiled, agree with those in `original/`, run as plain Python.

Results, mutated arguments, printed text and exceptions are compared.
"""

import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))

from {support}.verify.emitted import {helpers}  # noqa: E402

search = settings(
    max_examples=100, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
{names}

@pytest.fixture(scope="module")
def versions():
    with both_versions(HERE / {root!r}, HERE, {actions!r}, format={format}) as both:
        yield both
'''
_RECORDED = """

{constant} = Function(
{fields}
)


@pytest.mark.parametrize("recorded", {constant}.calls)
def test_{name}_on_recorded_calls(versions, recorded):
    versions.assert_agree({constant}, recorded)
"""
_GENERATED = """

@search
@given(generated={constant}.similar_calls())
def test_{name}_on_similar_calls(versions, generated):
    versions.assert_agree({constant}, generated)
"""


def emit_tests(ledger: Ledger, folder: Path) -> list[Path]:
    """Write the tests, and return the test files. None is written if no function was compared."""
    changes = ledger.changes
    by_path: dict[str, list[Examination]] = {}
    for key, found in ledger.examinations.items():
        if found.variations and found.examples and not found.obstacle and key.path.endswith(".py"):
            by_path.setdefault(key.path, []).append(found)
    files: dict[str, bytes] = {}
    root = Path(os.path.relpath(changes.root.resolve(), folder.resolve())).as_posix()
    tests: list[str] = []
    for path, examinations in by_path.items():
        stem = _unique(f"test_equivalence_{_identifier(path.removesuffix('.py'))}", tests)
        files[f"{stem}.py"] = _TestFile(stem, files).text(changes, root, examinations).encode()
    if not tests:
        return []
    for path in changes.paths:
        if path.endswith(".py") and (data := changes.data(OLD, path)) is not None:
            files[f"{emitted.ORIGINALS}/{path}{emitted.SUFFIX}"] = data
    _write(folder, files | dict(support_files()), tests)
    return [folder / f"{stem}.py" for stem in tests]


def _write(folder: Path, files: dict[str, bytes], tests: list[str]) -> None:
    try:
        for path in (folder / f"{stem}.py" for stem in tests):
            if path.exists() and not path.read_bytes().startswith(MARK.encode()):
                raise NumbafixError(f"{path} exists, and numbafix did not write it")
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    except OSError as error:
        raise NumbafixError(f"cannot write tests to {folder}: {error}") from error


def _identifier(text: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text.replace("<locals>", ""))
    return re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_") or "function"


def _unique(name: str, taken: list[str]) -> str:
    while name in taken:
        name += "_"
    taken.append(name)
    return name


class _TestFile:
    def __init__(self, stem: str, files: dict[str, bytes]) -> None:
        self.stem, self.files = stem, files
        self.references: dict[str, Ref] = {}
        self.names: list[str] = []

    def text(self, changes: Changes, root: str, examinations: list[Examination]) -> str:
        body = "".join(map(self._tests, examinations))
        names = "".join(
            f"{name} = named({ref.path!r}, {ref.qualname!r})\n"
            for name, ref in self.references.items()
        )
        used = [name for name in (*_HELPERS, *_VALUE_HELPERS) if f"{name}(" in names + body]
        head = _HEAD.format(
            mark=MARK,
            support=SUPPORT,
            helpers=", ".join(sorted({*used, "both_versions"})),
            names=names,
            root=root,
            actions=[_action(changes, examinations)],
            format=emitted.FORMAT,
        )
        return (head if "np." in body else head.replace("import numpy as np\n", "")) + body

    def _tests(self, examination: Examination) -> str:
        name = _unique(_identifier(examination.change.key.qualname), self.names)
        words = {"name": name, "constant": f"{name.upper()}_CALLS"}
        fields = "\n".join(f"    {line}" for line in self._fields(examination))
        varies = examination.variations is not None and examination.variations.possible
        return (_RECORDED + _GENERATED * varies).format(fields=fields, **words)

    def _fields(self, examination: Examination) -> Iterator[str]:
        change, variations, judge = examination.change, examination.variations, examination.judge
        assert change.old and variations and judge
        tolerance, guidance = judge.tolerance, variations.guidance
        yield f"{change.key.path!r},"
        yield f"{examination.called.qualname!r},"
        yield "calls=["
        for base in examination.examples[:_MOST_CALLS]:
            yield "    call("
            yield from (f"        {line}" for line in self._call(base))
            yield "    ),"
        yield "],"
        renamed = change.old.key != examination.called
        options = {
            "atol": tolerance.atol,
            "original_name": renamed and change.old.key.qualname,
            "constants": [c for c in guidance.constants if not isinstance(c, str) or c.isalnum()],
            "vary_text": guidance.vary_text
            and any(p.texts for p in variations.profile.places.values()),
            "parallel": judge.parallel,
            "threaded": [k for k in judge.threaded if k in examination.evidence.entered],
            "globals": judge.globals,
            "type_varies": sorted(
                {
                    d.place
                    for d in examination.evidence.drifts
                    if (d.place, d.new) in examination.evidence.forms
                }
            ),
        }
        yield f"rtol={tolerance.rtol!r},"
        yield from (f"{n}={literals.literal(value)}," for n, value in options.items() if value)

    def _call(self, base: Base) -> Iterator[str]:
        yield f"{self._value(base.sample.arguments)},"
        if (conversion := base.conversion) is None:
            return
        yield "converted={"
        for name, (source, path, copied) in conversion.arguments.items():
            yield f"    {name!r}: Expression({source!r}, {path!r}{', copied=True' * copied}),"
        yield "},"
        yield f"mutations={conversion.carriers!r},"
        if conversion.keeps_sharing:
            yield "keeps_sharing=True,"
        if conversion.globals:
            yield f"globals={self._value(conversion.globals)},"

    def _value(self, arguments: dict[str, Any]) -> str:
        """As a literal, if that is short and reads back as the same; otherwise from a file."""
        small = literals.size((arguments,)) < 4 * _LONGEST_LITERAL
        if small and len(text := literals.literal(arguments)) < _LONGEST_LITERAL:
            held = (v.of if isinstance(v, Obj) else v for _, v in walk(arguments))
            found = {v.qualname: v for v in held if isinstance(v, Ref) and _is_nameable(v)}
            references = found | self.references
            if _reads_back(text, references, arguments):
                self.references = references
                return text
        name = f"recorded/{self.stem}_{len(self.files)}.pickle"
        self.files[name] = wire.dumps(arguments)
        return f"stored(HERE / {name!r})"


def _is_nameable(ref: Ref) -> bool:
    taken = (*_HELPERS, *_VALUE_HELPERS, "sys", "Path", "np", "pytest", "given", "settings")
    free = ref.qualname not in (*taken, "search", "versions", "HERE", "HealthCheck")
    plain = ref.qualname.isidentifier() and not keyword.iskeyword(ref.qualname)
    return bool(ref.path) and plain and free and not ref.qualname.lower().startswith("test")


def _reads_back(text: str, references: dict[str, Ref], arguments: dict[str, Any]) -> bool:
    parts = [value for _, value in walk(arguments)]
    typed_empty = any(getattr(value, "declared", None) and not value for value in parts)
    built = any(isinstance(value, Obj) and value.constructor for value in parts)
    if typed_empty or built or Contents(arguments).repeats:
        return False
    scope = {name: getattr(emitted, name) for name in _VALUE_HELPERS} | references
    try:
        return alike(eval(text, {"np": np, "__builtins__": {}, **scope}), arguments)
    except (SyntaxError, NameError, TypeError, ValueError, AttributeError):
        return False


def _action(changes: Changes, examinations: list[Examination]) -> str:
    """Importing a file is enough, unless its functions read what its main block defines."""
    path = examinations[0].change.key.path
    guarded = {n for s in changes.old[path].top.statements if s.position for n in s.bound}
    read = {n for found in examinations for b in found.examples for n in b.sample.globals}
    return f"{'run' if guarded & read and not changes.in_package(path) else 'import'}:{path}"
