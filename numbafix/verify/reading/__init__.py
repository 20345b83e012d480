"""What the two texts show, before anything runs."""
