"""What a run of the user's command showed, and what the compiler then said."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from numbafix.model import FunctionKey
from numbafix.values import UNKNOWN, Type


@dataclass(frozen=True)
class Seen:
    """One jitted function over all of its recorded calls."""

    parameters: Mapping[str, Type] = field(default_factory=dict)  # at entry, `self` included
    from_python: Mapping[str, Type] = field(default_factory=dict)  # not counting jitted callers
    variables: Mapping[str, Type] = field(default_factory=dict)  # every type that a local held
    globals: Mapping[str, Type] = field(default_factory=dict)  # and closure cells, that it reads
    result: Type = UNKNOWN
    mutated: frozenset[str] = frozenset()  # parameters that a call changed in place
    aliased: frozenset[str] = frozenset()  # those holding a container twice, or another's too
    print_replacer: str | None = None  # dotted name of what stood in `builtins.print`
    called_from_outside: bool = False  # by a file that is not in the project
    traced: bool = False  # it ran as plain Python, which alone shows its variables


@dataclass(frozen=True)
class Rejection:
    """Numba's refusal to compile a function for the types that the run showed."""

    function: FunctionKey  # the function that was being compiled
    path: str  # with `line`: the innermost place in the project that the error names
    line: int
    message: str  # Numba's own words, without traceback or colour
    argument_types: tuple[tuple[str, str], ...] = ()  # parameter name, type


@dataclass(frozen=True)
class Observations:
    functions: Mapping[FunctionKey, Seen] = field(default_factory=dict)
    compiled: frozenset[FunctionKey] = frozenset()  # natively, for all the recorded types
    rejections: tuple[Rejection, ...] = ()  # lines hold only for the texts that were compiled
    interpreted: frozenset[FunctionKey] = frozenset()  # bare `@jit`s that no fix made compile
    # Functions that a fix made compile, and whose callers were written for Python's own dicts.
    dict_makers: frozenset[FunctionKey] = frozenset()
    failure: str | None = None  # why the command did not succeed
    python_failure: str | None = None  # the same, if it does not succeed as plain Python either
    notes: tuple[str, ...] = ()  # bounds that were hit, and the like
