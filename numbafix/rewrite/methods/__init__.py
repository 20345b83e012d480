"""Moving the body of a jitted method into a function that Numba can compile."""
