"""Writes the comment that silences a rule on one line."""

import io
import re
import tokenize

from numbafix.model import Edit, Finding
from numbafix.source import Source

_COMMENT = re.compile(r"#\s*numbafix:\s*ignore\[([^\]]*)(?=\])")


def ignoring(finding: Finding, text: str) -> Edit | None:
    """None where the line cannot take a comment: inside a string, or before a backslash."""
    source = Source(finding.path, text)
    line, start = source.line(finding.line), source.line_start(finding.line)
    comment = _comment_on(text, finding.line)
    if comment is None:
        return None
    if match := _COMMENT.search(comment):
        end = start + line.rindex(comment) + match.end()
        return Edit(finding.path, end, end, (", " if match[1].strip() else "") + finding.rule)
    addition = f"  # numbafix: ignore[{finding.rule}]"
    return Edit(finding.path, start + len(line.rstrip()), start + len(line), addition)


def _comment_on(text: str, line: int) -> str | None:
    """The line's comment, which may be empty; None if no token ends the line."""
    try:
        for token in tokenize.generate_tokens(io.StringIO(text, newline="\n").readline):
            if token.start[0] > line:
                break
            if token.start[0] == line and token.type == tokenize.COMMENT:
                return token.string
            if token.start[0] == line and token.type in (tokenize.NEWLINE, tokenize.NL):
                return ""
    except (tokenize.TokenError, SyntaxError):
        pass
    return None
