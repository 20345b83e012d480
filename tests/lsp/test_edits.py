import pytest
from editor import apply_text_edits
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol.converters import get_converter
from pygls.workspace import PositionCodec

from numbafix.lsp.edits import text_edits
from numbafix.lsp.suppression import ignoring
from numbafix.model import Finding, Severity

TEXTS = st.text("ab\n\x0c\xe9\N{SNAKE}", max_size=30)
CONVERTER = get_converter()


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(
    TEXTS, TEXTS, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-16", "utf-32"])
)
def test_the_edits_give_the_wanted_text_in_the_buffers_line_ends(old, new, line_end, encoding):
    source = f"\n{old}".replace("\n", line_end)
    edits = CONVERTER.unstructure(list(text_edits(source, new, PositionCodec(encoding))))
    assert apply_text_edits(source, edits, encoding) == new.replace("\n", line_end)


@pytest.mark.parametrize("text", ['f("""\n""")\n', "x = 1 + \\\n  2\n"])
def test_no_comment_is_offered_where_it_would_change_the_code(text):
    assert ignoring(Finding("rule", Severity.ERROR, "a.py", 1, 1, 1, 2, "", ""), text) is None
