"""Putting a compiled function behind a plain one that keeps its name and its parameters."""

import ast
from collections.abc import Mapping

from numbafix.analysis import tree
from numbafix.analysis.scopes import Function
from numbafix.rewrite import layout
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch, parameter_span
from numbafix.source import bracketed


def wrap_function(
    patch: Patch,
    function: Function,
    passed: Mapping[str, list[str]],
    before: str = "",
    after: str = "",
    *,
    check: str = "",
    copier: str = "",
) -> None:
    """`passed` gives the arguments that take a parameter's place; the others go as they came.
    The result goes through the function `copier`, if there is one.

    Compiled callers, in the project or outside it, reach the same function through an overload.
    """
    _require_wrappable(patch, function)
    node, source = function.node, function.module.source
    private = patch.names.fresh_global(f"_{function.name.lstrip('_')}_compiled", function.module)
    start, end = parameter_span(function)
    written = source.text[start:end]
    name_start = source.text.rindex(function.name, 0, start)
    patch.splice(function.module, name_start, name_start + len(function.name), private)

    names = [parameter.arg for parameter in function.parameters]
    arguments = [text for name in names for text in passed.get(name, [name])]
    lines = list(filter(None, [check, before]))
    if docstring := tree.docstring_of(node):
        lines.insert(0, patch.lines(docstring).rstrip("\n"))
        patch.remove(docstring)
    head, tail = (f"return {copier}({private}", ")") if copier else (f"return {private}", "")
    call = bracketed(head, arguments, tail, used=8 if after else 4)
    lines.append(layout.finally_block(call, after) if after else call)
    returns = f" -> {patch.text(node.returns)}" if node.returns else ""
    wrapper = f"def {function.name}({written}){returns}:\n" + layout.indented("\n".join(lines))

    plain = ", ".join(
        p.arg + (f"={patch.text(d)}" if (d := function.default(p)) else "")
        for p in function.parameters
    )
    forwarded = [
        text for name in names for text in ([name] if before else passed.get(name, [name]))
    ]
    overload = patch.names.of("numba.extending.overload", node)
    hook = patch.names.fresh_global(f"_{function.name.lstrip('_')}_overload", function.module)
    for_compiled_callers = (
        f"@{overload}({function.name})\ndef {hook}({plain}):\n"
        + layout.indented(bracketed(f"return lambda {plain}: {private}", forwarded, used=4))
    )
    patch.after(node, f"\n\n{wrapper}\n\n\n{for_compiled_callers}")


def _require_wrappable(patch: Patch, function: Function) -> None:
    arguments = function.node.args
    if function.parent.parent or len(function.node.decorator_list) != 1:
        raise Decline("its callers are out of sight, and a wrapper cannot stand in for it")
    if arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs:
        raise Decline("its callers are out of sight, and its parameters cannot be forwarded")
    for escape in patch.project.calls.escapes(function):
        holder = tree.parent(escape)
        sites = patch.project.calls.targets(holder) if isinstance(holder, ast.Call) else []
        if (
            isinstance(holder, ast.Attribute)
            or patch.project.is_compiled(escape)
            or any(patch.project.jit(s.function) for s in sites)
        ):
            raise Decline(
                "it would need a plain wrapper, but is used as a compiled function", escape
            )
    if any(tree.contains(function.node, site.call) for site in patch.project.calls.to(function)):
        raise Decline("it would need a plain wrapper, but calls itself")
