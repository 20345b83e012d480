"""The type of a value, from the source and from a run. `inference` is the way in."""
