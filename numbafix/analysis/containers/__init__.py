"""Plain lists, dicts and sets: where they come from, and what is done with them."""
