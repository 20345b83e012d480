"""The calls on which a function is tried."""
