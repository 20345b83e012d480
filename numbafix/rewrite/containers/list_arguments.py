"""The form for a list that is passed from Python, given all that is known of its callers."""

import ast
from dataclasses import replace

from numbafix.analysis import tree
from numbafix.analysis.containers.arguments import PlainArgument
from numbafix.analysis.containers.sharing import sources
from numbafix.analysis.containers.usage import Usage
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import has_fractions, number_dtype
from numbafix.rewrite.containers import list_idioms
from numbafix.rewrite.containers.list_forms import ListForm, Shape, choose_form
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.values import ListOf


def form_of_argument(patch: Patch, found: PlainArgument, usage: Usage) -> ListForm:
    project, name = patch.project, found.parameter.arg
    proven = _is_proven_rectangular(project, found)
    rectangular = proven or _was_rectangular(project, found)
    form = choose_form(patch, found.value, usage, name, rectangular=rectangular)
    _require_exact(project, found, usage, form)
    if form.shape is Shape.ARRAY and form.levels > 1 and not proven:
        patch.assume(f"the rows of `{name}` have one length", confirmed=True)
    is_public = form.levels == 1 and project.hidden_callers(found.function)
    if is_public and not list_idioms.suits(project, usage, form):
        form = replace(form, shape=Shape.TYPED)  # closer to a list, so the function may stay as is
    jit = project.jit(found.function)
    return replace(form, dtype=number_dtype(form.item)) if jit and jit.signatures else form


def _require_exact(project: Project, found: PlainArgument, usage: Usage, form: ListForm) -> None:
    integers = number_dtype(form.item) and not has_fractions(form.item)
    if integers and usage.writes and found.unseen and form.levels > 1:
        raise Decline("callers out of sight may have fractions stored among its integers")
    made = (source for argument in found.arguments for source in sources(project, argument) or ())
    for number in (n for source in made for n in tree.find(source, ast.Constant)):
        if form.dtype == "float64" and isinstance(number.value, int) and number.value > 2**53:
            raise Decline("it mixes floats with an integer that a float would round", number)


def _is_proven_rectangular(project: Project, found: PlainArgument) -> bool:
    passed = [project.type_of(argument) for argument in found.arguments]
    return not found.unseen and all(isinstance(p, ListOf) and p.rectangular for p in passed)


def _was_rectangular(project: Project, found: PlainArgument) -> bool:
    """One run speaks for a script's data, but not for a library's."""
    seen = project.seen(found.function)
    shown = seen.from_python.get(found.parameter.arg) if seen else None
    trusted = not found.unseen and not project.graph.in_package(found.function.module)
    denied = isinstance(found.value, ListOf) and found.value.rectangular is False
    return trusted and not denied and isinstance(shown, ListOf) and bool(shown.rectangular)
