import ast
import json

import pytest
from command_line import notebook

from numbafix.workspace.cells import locate
from numbafix.workspace.document import UnreadableError, UnwritableError
from numbafix.workspace.notebook import Notebook

MAGICS = [
    "%matplotlib inline",
    '!echo "it\'s $HOME" (',
    "files = !ls",
    "t = %timeit -o f(1)",
    "if x:\n    %time f(x)\nelse:\n    !ls",
    "np.zeros?",
    "??np.zeros",
    "%%bash\nfor i in 1 2; do echo $i; done",
    "%%time\ny = f(2)",
    "pip install numba",
    "!wget \\\n  --quiet url",
    "# %% [cell 2]\n\ny = 1",
]


def read(*cells, **layout):
    return Notebook.decode(notebook(*cells, **layout).encode())


@pytest.mark.parametrize("magic", MAGICS)
def test_magics_parse_and_survive_an_edit_of_their_cell(magic):
    tail = "" if "%%bash" in magic else "\nz = 1"
    book = read(magic + tail, "z = 1")
    ast.parse(book.text)
    expected = notebook(magic + tail.replace("1", "2"), "z = 2")
    assert book.encode(book.text.replace("z = 1", "z = 2")).decode() == expected


def test_python_that_looks_like_a_magic_is_left_as_it_is():
    cell = 'x = (7\n% 2)\ns = """\n!bang\n"""\n'
    assert cell in read("%cd here\n" + cell).text


def test_timed_code_is_seen_and_can_be_edited():
    book = read("%timeit -n 3 -r2 f(rows)")
    assert ast.unparse(ast.parse(book.text)) == "f(rows)"
    edited = book.encode(book.text.replace("f(rows)", "f(np.array(rows))"))
    assert edited.decode() == notebook("%timeit -n 3 -r2 f(np.array(rows))")


def test_an_edit_that_would_break_a_magic_or_join_cells_is_refused():
    book = read("%time f(rows)", "y = 1")
    with pytest.raises(UnwritableError, match="IPython"):
        book.encode(book.text.replace("f(rows)", "f(\n    rows\n)"))
    with pytest.raises(UnwritableError, match="border"):
        book.encode(book.text.replace("# %% [cell 3]\n", ""))


@pytest.mark.parametrize(
    "layout",
    [{}, {"indent": None}, {"indent": "\t"}, {"ensure_ascii": True}, {"separators": (",", ":")}],
    ids=str,
)
def test_the_json_keeps_its_layout(layout):
    book = read("a = '\xe9'\nb = 1", "c = 1", **layout)
    edited = book.encode(book.text.replace("b = 1\n", "b = '\xfc'\nb2 = 2\n"))
    assert edited.decode() == notebook("a = '\xe9'\nb = '\xfc'\nb2 = 2", "c = 1", **layout)


def test_a_source_that_is_one_string_stays_one_and_crlf_files_stay_crlf():
    raw = '{\r\n "cells": [{"source": "a = 1\\n", "cell_type": "code"}]\r\n}'
    book = Notebook.decode(raw.encode("utf-8-sig"))
    assert book.encode(book.text.replace("a = 1", "a = 2")) == raw.replace("1", "2").encode(
        "utf-8-sig"
    )


def test_an_import_at_the_very_top_goes_into_the_first_python_cell():
    book = read("%%bash\nls", "x = np.pi")
    edited = book.encode("import numpy as np\n" + book.text)
    assert edited.decode() == notebook("%%bash\nls", "import numpy as np\nx = np.pi")


def test_lines_are_located_in_their_cells():
    text = read("a\nb", "", "%pwd\nc").text
    lines = text.split("\n")
    assert [locate(text, lines.index(name) + 1) for name in "abc"] == [(2, 1), (2, 2), (4, 2)]


def test_a_notebook_in_another_language_has_no_code():
    book = json.loads(notebook("x <- 1")) | {"metadata": {"kernelspec": {"language": "R"}}}
    assert Notebook.decode(json.dumps(book).encode()).text == ""


@pytest.mark.parametrize(
    "data", [b"{", b"[]", b'{"worksheets": []}', b"\xff", b"[" * 10**5], ids=len
)
def test_a_damaged_notebook_is_unreadable(data):
    with pytest.raises(UnreadableError, match="notebook"):
        Notebook.decode(data)
