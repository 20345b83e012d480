import ast
import re
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.caching import remembered
from numbafix.analysis.certainty import node_at, was_rejected
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.effects import reachable
from numbafix.analysis.guards import is_test
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project, place
from numbafix.analysis.scopes import Function, function_of
from numbafix.model import Severity
from numbafix.rewrite.object_mode import output_in_object_mode
from numbafix.rule import Example, Problem, rule

EXAMPLE = Example(
    """
    import builtins
    import functools
    from numba import njit

    builtins.print = functools.partial(print, "log:")

    @njit
    def double(x):
        print("doubling", x)
        return 2 * x

    double(4)
    """,
    """
    import builtins
    import functools
    from numba import njit, objmode

    builtins.print = functools.partial(print, "log:")

    @njit
    def double(x):
        with objmode():
            print("doubling", x)
        return 2 * x

    double(4)
    """,
)

UNTYPED = "Untyped global name 'print'"
REPLACING = re.compile(r"\bbuiltins_*\.print\s*=[^=]|setattr\(\s*builtins,\s*.print")


@rule("replaced-print", "print", Severity.ERROR, [EXAMPLE], everywhere=True)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A kernel prints while something has replaced `print`.

    Prefect's `log_prints=True` and similar wrappers swap `builtins.print`, and Numba then reports
    "Untyped global name 'print'", even for a line that never runs. The project's own kernels print
    from a `with objmode` block, so that their lines reach the log. For a kernel in an installed
    library, which `--run` finds, the task is named and nothing is edited. Without `--run` it is a
    warning, since the kernel may be compiled before the swap.
    """
    for call in cpu_nodes(project, module, ast.Call) if "print" in module.source.text else ():
        statement, function = tree.parent(call), function_of(call)
        if getattr(call.func, "id", "") != "print" or project.called(call) != "builtins.print":
            continue
        seen = function and project.seen(function)
        replacer = seen.print_replacer if seen else None
        culprit = f"`{replacer}`" if replacer else function and culprit_of(project, function)
        refused = was_rejected(project, call, UNTYPED)
        if isinstance(statement, ast.Expr) and (culprit or refused):
            yield Problem(
                call,
                f"`print` is replaced by {culprit or 'a wrapper'}, which Numba cannot compile.",
                "Print from a `with objmode` block.",
                partial(output_in_object_mode, statement),
                Severity.ERROR if replacer or refused else Severity.WARNING,
            )
    yield from in_libraries(project, module)


def in_libraries(project: Project, module: Module) -> Iterator[Problem]:
    for rejection in project.observations.rejections:
        library, kernel = rejection.function
        if (
            rejection.path == module.path
            and library not in project.modules
            and UNTYPED in rejection.message
        ):
            call = node_at(module, rejection.line)
            caller = function_of(call)
            tasks = [t for t in logging_tasks(project) if caller in reachable(project, t)]
            task = caller if caller in tasks or not tasks else tasks[0]
            where = f"`{task.name}`" if task else "this code"
            yield Problem(
                call,
                f"`print` is replaced while {where} runs, so Numba cannot compile"
                f" `{library}.{kernel}`, an installed kernel that prints.",
                f"Set `log_prints=False` on {where}, and log through `get_run_logger()` there."
                if tasks
                else f"Leave `print` as it is for {where}, or call the kernel once beforehand.",
            )


def culprit_of(project: Project, kernel: Function) -> str | None:
    for task in logging_tasks(project):
        if kernel in reachable(project, task):
            return f"`log_prints=True` of `{task.name}` ({place(task.node)})"
    return replacement(project)


@remembered
def replacement(project: Project) -> str | None:
    for module in project.modules.values():
        text = module.source.text
        if "builtins" in text and not is_test(module) and REPLACING.search(text):
            for node in module.scope.all(ast.Assign, ast.Call):
                if REPLACING.match(module.source.segment(node)):
                    return f"the assignment at {place(node)}"
    return None


@remembered
def logging_tasks(project: Project) -> list[Function]:
    return [
        function
        for module in project.modules.values()
        if "log_prints" in module.source.text
        for function in module.functions
        for decorator in function.node.decorator_list
        if isinstance(decorator, ast.Call)
        and (project.called(decorator) or "").startswith("prefect.")
        and tree.literal(tree.argument(decorator, None, "log_prints")) is True
    ]
