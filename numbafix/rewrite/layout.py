"""Small decisions about how generated text looks."""

import ast
import io
import re
import tokenize
from collections.abc import Sequence

from numbafix.analysis.scopes import module_of

LINE_LENGTH = 88

_FILE_MARK = re.compile(r"#!|# %%|#.*coding[:=]")  # a shebang, a notebook's cell, an encoding
_ATOMS = (
    *(ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Call, ast.JoinedStr),
    *(ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
)


def as_operand(text: str) -> str:
    """Brackets around an expression, unless it binds tightly enough without them."""
    node = ast.parse(f"({text}\n)", mode="eval").body
    return (
        text
        if isinstance(node, _ATOMS)
        else as_item(text)
        if isinstance(node, ast.Tuple)
        else f"({text})"
    )


def as_item(text: str) -> str:
    """Brackets around an expression only if it could not be an argument, or stand alone."""
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        ast.parse(text, mode="eval")
    except SyntaxError:
        return f"({text})"
    return (
        text
        if isinstance(call, ast.Call) and len(call.args) == 1 and text[-1] != ","
        else f"({text})"
    )


def bracketed(head: str, items: Sequence[str], tail: str = "", used: int = 0) -> str:
    """`head(items)tail` on one line if it fits after `used` columns, else broken up."""
    joined = ", ".join(items)
    if used + len(f"{head}({joined}){tail}") <= LINE_LENGTH or not items:
        return f"{head}({joined}){tail}"
    if used + 4 + len(joined) <= LINE_LENGTH:
        return f"{head}(\n    {joined}\n){tail}"
    return "".join([f"{head}(\n", *(f"    {item},\n" for item in items), f"){tail}"])


def indented(code: str, prefix: str = "    ") -> str:
    """Code one level further in, for the body of a generated block."""
    return prefix + shifted(code, "", prefix)


def finally_block(code: str, afterwards: str) -> str:
    return f"try:\n{indented(code)}\nfinally:\n{indented(afterwards)}"


def shifted(code: str, remove: str, add: str) -> str:
    """Change the indentation of every line but the first, except inside strings."""
    if "\n" not in code or remove == add:
        return code
    protected = _lines_inside_strings(code)
    first, *rest = code.split("\n")
    moved = (
        line if number in protected or not line else add + line.removeprefix(remove)
        for number, line in enumerate(rest, 2)
    )
    return "\n".join([first, *moved])


def comments_in(code: str) -> list[str]:
    return [t.string for t in _tokens(code) if t.type == tokenize.COMMENT] if "#" in code else []


def line_above_comments(statement: ast.stmt) -> int:
    """The first line of a statement, counting its decorators and the comments right above."""
    source = module_of(statement).source
    number = source.first_line(statement)
    while number > 1 and (line := source.line(number - 1)).lstrip().startswith("#"):
        if _FILE_MARK.match(line):
            break
        number -= 1
    return number


def merged(names: list[str], added: list[str]) -> list[str]:
    """More imported names: in order if the others are, else at the end."""
    return sorted(names + added) if names == sorted(names) else names + added


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _lines_inside_strings(code: str) -> set[int]:
    inside: set[int] = set()
    for token in _tokens(code):
        if token.type == tokenize.STRING or tokenize.tok_name[token.type].endswith("_MIDDLE"):
            inside.update(range(token.start[0] + 1, token.end[0] + 1))
    return inside


def _tokens(code: str) -> list[tokenize.TokenInfo]:
    found = []
    try:  # inside brackets, indentation means nothing
        for token in tokenize.generate_tokens(io.StringIO(f"({code}\n)").readline):
            found.append(token)
    except (tokenize.TokenError, SyntaxError):
        pass
    return found
