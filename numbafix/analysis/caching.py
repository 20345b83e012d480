"""Answers that are worked out once for each state of the project."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from numbafix.analysis.project import Project

Rest = ParamSpec("Rest")
Result = TypeVar("Result")


def remembered(
    compute: Callable[Concatenate[Project, Rest], Result],
) -> Callable[Concatenate[Project, Rest], Result]:
    """Cache a function of a project for as long as the project lives."""

    @wraps(compute)
    def cached(project: Project, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        cache: dict[object, Result] = project.answers
        key = (compute, args, *kwargs.items())
        if key not in cache:
            cache[key] = compute(project, *args, **kwargs)
        return cache[key]

    return cached
