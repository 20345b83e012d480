"""After an edit, the rules look only at what is near it, and still find what a whole check does."""

import ast
import random
from pathlib import Path

import pytest
from command_line import FAR, LINKED

from numbafix.engine import Engine

CORPUS = Path(__file__).parents[2] / "corpus"
EDITS_PER_PROGRAM = 4


def without(text, statement):
    lines = text.split("\n")
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    lines[first - 1 : statement.end_lineno] = [" " * statement.col_offset + "pass"]
    return "\n".join(lines)


@pytest.mark.parametrize("program", sorted(p.parent.name for p in CORPUS.glob("*/main.py")))
def test_deleting_and_restoring_a_statement_gives_the_findings_of_a_whole_check(program):
    texts = {file.name: file.read_text() for file in sorted((CORPUS / program).glob("*.py"))}
    chance, engine = random.Random(program), Engine()
    last = {path: engine.recheck(texts, path) for path in texts}
    for _ in range(EDITS_PER_PROGRAM):
        edited = chance.choice(list(texts))
        statements = [n for n in ast.walk(ast.parse(texts[edited])) if isinstance(n, ast.stmt)]
        for state in (texts | {edited: without(texts[edited], chance.choice(statements))}, texts):
            for path in texts:
                last[path] = engine.recheck(state, path, last[path].baseline)
                assert last[path].findings == engine.recheck(state, path).findings


def rechecked(before, after, path="a.py"):
    engine = Engine()
    return engine.recheck(after, path, engine.recheck(before, path).baseline)


def test_code_far_from_the_edit_is_left_to_a_whole_check():
    before, after = ({"a.py": FAR.replace("VALUE", value)} for value in ("unknown", "[[1.0]]"))
    result = rechecked(before, after)
    assert (result.findings, result.whole) == ([], False)
    assert len(Engine().recheck(after, "a.py").findings) == 1


def test_an_earlier_finding_is_checked_again_however_far_it_is():
    before, after = ({"a.py": FAR.replace("VALUE", value)} for value in ("[[1.0]]", "unknown"))
    assert rechecked(before, after).findings == []
    [moved] = rechecked(before, {"a.py": "unrelated = 1\n" + before["a.py"]}).findings
    assert moved.line == Engine().recheck(before, "a.py").findings[0].line + 1


def test_an_edit_of_a_caller_in_another_file_reaches_the_kernel():
    before = LINKED | {"main.py": LINKED["main.py"].replace("[[1.0, 2.0], [3.0, 4.0]]", "None")}
    result = rechecked(before, LINKED, "kernels.py")
    assert (len(result.findings), result.whole) == (1, False)


@pytest.mark.parametrize("change", [{"b.py": ""}, {"a.py": "import os\n" + FAR}])
def test_a_new_file_or_import_has_everything_checked(change):
    assert rechecked({"a.py": FAR}, {"a.py": FAR} | change).whole
