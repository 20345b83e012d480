"""What a worker does for the verifier, once the command has ended: it calls single functions."""
