import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numbafix.workspace.document import PythonFile, UnreadableError, UnwritableError, split_lines

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: f"# coding: latin-1 \xe9\n{text}".encode("latin-1"),
    "cp932 with two spellings of a character": lambda text: (
        f"# coding: cp932\n{text}".encode() + b"# \x87\x90\n"
    ),
    "no final line end": lambda text: text.rstrip().encode(),
    "crlf and no final line end": lambda text: text.rstrip().replace("\n", "\r\n").encode(),
    "form feed": lambda text: f"\x0c\n# \u2028\x85\n{text}".encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_an_edit_is_saved_the_way_that_the_file_was(save):
    document = PythonFile.decode(save("a = 1\nb = 2\n"))
    edited = document.text.replace("b = 2\n", "b = 3\nc = 4\n")
    assert document.encode(edited) == save("a = 1\nb = 3\nc = 4\n")


def test_mixed_line_ends_stay_and_new_lines_take_the_commonest():
    document = PythonFile.decode(b"a\r\nb\nc\r\nd\r")
    assert document.encode("a\nb\nnew\nc\nd\n") == b"a\r\nb\nnew\r\nc\r\nd\r"


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.tuples(st.text("ab\xe9\x0c", min_size=1), st.sampled_from(["\n", "\r\n", "\r"]))),
    st.integers(0, 10),
)
def test_inserting_a_line_keeps_every_other_byte(lines, where):
    data = "".join(map("".join, lines)).encode()
    document = PythonFile.decode(data)
    edited = split_lines(document.text)
    edited.insert(where, "NEW\n")
    result = document.encode("".join(edited))
    assert PythonFile.decode(result).text == "".join(edited)
    kept = [line for line in result.splitlines(keepends=True) if not line.startswith(b"NEW")]
    assert len(b"".join(kept)) == len(data)


@pytest.mark.parametrize(
    ("data", "cause", "line"),
    [
        ("x = 1\n".encode("utf-16"), "UTF-16", 1),
        ("x = 1\n".encode("utf-16-le"), "UTF-16", 1),
        (b"x = 1\r\ny = 2\r\nz = '\xe9'\r\n", "0xe9 is not valid in utf-8", 3),
        (b"# coding: klingon\n", "unknown encoding: klingon", 1),
        (b"# coding: rot13\n", "no encoding for source", 1),
        (b"\xef\xbb\xbf# coding: latin-1\n", "byte order mark", 1),
        (b"#" * (5 << 20), "5.0 MB, over the limit of 4 MB", 1),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(data, cause, line):
    with pytest.raises(UnreadableError, match=cause) as refusal:
        PythonFile.decode(data)
    assert refusal.value.line == line


def test_text_that_the_encoding_cannot_hold_is_refused():
    document = PythonFile.decode(b"# coding: latin-1\nx = 1\n")
    with pytest.raises(UnwritableError):
        document.encode(document.text + "\u03b1 = 2\n")


def test_the_coding_line_may_not_be_pushed_out_of_reach():
    document = PythonFile.decode(b"# coding: latin-1\nx = '\xe9'\n")
    with pytest.raises(UnwritableError):
        document.encode("import a\nimport b\n" + document.text)
