"""LibCST transformations of small pieces of source, from text to text.

Importing this module imports LibCST, which is slow, so `patch` does it only when it must.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import libcst as cst

from numbafix.rewrite.decline import Decline

Item = TypeVar("Item", cst.Arg, cst.Param, cst.ImportAlias)

_MAX_LENGTH = 200_000  # LibCST's parser overflows the C stack on very long expressions


def statements(code: str, indent: str, unit: str) -> str:
    """Unindented statements, laid out at `indent` with the file's `unit` for each inner level."""

    def render() -> str:
        module = cst.parse_module(code.rstrip("\n") + "\n").visit(_UseDefaultIndent())
        body = list(module.body)
        if body:
            body[0] = body[0].with_changes(leading_lines=[*module.header, *body[0].leading_lines])
        if not indent:
            return cst.Module(body, footer=module.footer, default_indent=unit).code
        block = cst.IndentedBlock(body, indent=indent, footer=module.footer)
        return cst.Module([], default_indent=unit).code_for_node(block).removeprefix("\n")

    return _guarded(code, render)


def dedented(code: str) -> str:
    """Whole indented lines, moved to the margin. Text inside strings does not move."""

    def render() -> str:
        module = cst.parse_module(f"if True:\n{code}")
        block = cst.ensure_type(cst.ensure_type(module.body[0], cst.If).body, cst.IndentedBlock)
        return module.with_changes(body=block.body, footer=[*block.footer, *module.footer]).code

    return _guarded(code, render)


def with_arguments(call: str, edit: Callable[[list[str]], list[str]]) -> str:
    """A call whose list of arguments, given and taken as text, is edited."""

    def render() -> str:
        node = cst.ensure_type(cst.parse_expression(f"({call})"), cst.Call)
        arguments = _edited(node.args, edit, lambda text: _call(f"f({text})").args[0])
        return _code(node.with_changes(args=arguments, lpar=[], rpar=[]))

    return _guarded(call, render)


def with_parameters(parameters: str, edit: Callable[[list[str]], list[str]]) -> str:
    """The text between the brackets of a `def`, with its positional parameters edited."""

    def render() -> str:
        node = _definition(parameters)
        edited = _edited(node.params.params, edit, lambda t: _definition(t).params.params[0])
        code = _code(node.with_changes(params=node.params.with_changes(params=edited)))
        return code.removeprefix("def f(").removesuffix("): pass\n")

    return _guarded(parameters, render)


def with_imported(statement: str, edit: Callable[[list[str]], list[str]]) -> str:
    """A `from ... import ...` whose list of names is edited."""

    def aliases(text: str) -> Sequence[cst.ImportAlias]:
        names = _import_from(text).names
        return () if isinstance(names, cst.ImportStar) else names

    def render() -> str:
        names = _edited(aliases(statement), edit, lambda t: aliases(f"from m import {t}")[0])
        return _code(_import_from(statement).with_changes(names=names))

    return _guarded(statement, render)


def _edited(
    items: Sequence[Item], edit: Callable[[list[str]], list[str]], parse: Callable[[str], Item]
) -> list[Item]:
    """Edit a comma-separated list. Items that stay keep their layout and comments."""
    texts = [_code(_bare(item)) for item in items]
    kept = dict(zip(texts, items, strict=True))
    wanted = edit(texts)
    between = _plain_comma(items)
    result = []
    for position, text in enumerate(wanted):
        item = kept.pop(text, None)
        last = position == len(wanted) - 1
        if last and items:
            old = item if item is not None and item is not items[-1] else None
            if old is not None and "#" in _code(old).replace(text, "", 1):
                raise Decline("a comment between the items of a list would be lost")
            result.append(items[-1] if item is items[-1] else _ending_like(parse(text), items[-1]))
        elif item is None or item is items[-1]:
            result.append(
                parse(text).with_changes(comma=cst.MaybeSentinel.DEFAULT if last else between)
            )
        else:
            result.append(item)
    return result


def _bare(item: Item) -> Item:
    return _ending_like(item, None)


def _ending_like(item: Item, model: Item | None) -> Item:
    changes: dict[str, object] = {"comma": model.comma if model else cst.MaybeSentinel.DEFAULT}
    for field in ("whitespace_after_arg", "whitespace_after_param"):
        if hasattr(item, field):
            changes[field] = getattr(model, field, cst.SimpleWhitespace(""))
    return item.with_changes(**changes)


def _plain_comma(items: Sequence[Item]) -> cst.Comma:
    """A comma like those in the list: followed by a line break if all of them are."""
    commas = [item.comma for item in items[:-1] if isinstance(item.comma, cst.Comma)]
    breaks = [c.whitespace_after for c in commas]
    if breaks and all(isinstance(space, cst.ParenthesizedWhitespace) for space in breaks):
        space = breaks[-1].with_changes(first_line=cst.TrailingWhitespace(), empty_lines=[])
        return cst.Comma(whitespace_after=space)
    return cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))


class _UseDefaultIndent(cst.CSTTransformer):
    def leave_IndentedBlock(
        self, original_node: cst.IndentedBlock, updated_node: cst.IndentedBlock
    ) -> cst.IndentedBlock:
        return updated_node.with_changes(indent=None)

    def leave_EmptyLine(
        self, original_node: cst.EmptyLine, updated_node: cst.EmptyLine
    ) -> cst.EmptyLine:
        blank = updated_node.comment is None
        return cst.EmptyLine(indent=False) if blank else updated_node.with_changes(indent=True)


def _call(text: str) -> cst.Call:
    return cst.ensure_type(cst.parse_expression(text), cst.Call)


def _definition(parameters: str) -> cst.FunctionDef:
    return cst.ensure_type(cst.parse_statement(f"def f({parameters}): pass\n"), cst.FunctionDef)


def _import_from(text: str) -> cst.ImportFrom:
    line = cst.ensure_type(cst.parse_statement(text), cst.SimpleStatementLine)
    return cst.ensure_type(line.body[0], cst.ImportFrom)


def _code(node: cst.CSTNode) -> str:
    return cst.Module([]).code_for_node(node)


def _guarded(text: str, render: Callable[[], str]) -> str:
    if len(text) > _MAX_LENGTH:
        raise Decline("the code to rewrite is too long")
    try:
        return render()
    except RecursionError as error:
        raise Decline("the code to rewrite is nested too deeply") from error
    except (cst.ParserSyntaxError, cst.CSTValidationError) as error:
        raise Decline("its layout cannot be rewritten faithfully") from error
