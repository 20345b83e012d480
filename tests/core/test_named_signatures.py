from programs import check, run

from numbafix.engine import Engine

PROGRAM = """
import numpy as np
from numba import njit

SIGNATURES = ["float64(float64[:, :], float64[:, :])"]

@njit(SIGNATURES)
def distance(points, bounds):
    total = 0.0
    for k in range(len(points)):
        total += points[0, k] - bounds[0, k]
    return total

def bounds_for(rank):
    return np.zeros((2, 2)) if rank == 2 else np.zeros((2, 2, 2))

print(distance(np.asarray(eval("[[1.0, 2.0], [3.0, 4.0]]")), bounds_for(2)))
"""


def test_a_named_list_of_signatures_outranks_what_callers_might_pass():
    assert not run(PROGRAM, compiled=True).fault("3.0\n")
    project = Engine().project({"main.py": PROGRAM})
    bounds = project.modules["main.py"].functions[0].parameters[1]
    assert str(project.type_of(bounds)) == "2-D array of float64"


def test_a_value_that_may_be_a_number_is_not_taken_for_an_array():
    program = PROGRAM.replace("@njit(SIGNATURES)", "@njit")
    assert not run(program, compiled=True).fault("3.0\n")
    assert check(program) == []
