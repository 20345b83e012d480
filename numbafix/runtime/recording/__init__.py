"""Notes what flows through the project's functions in a run."""
