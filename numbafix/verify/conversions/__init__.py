"""How the rewrite's arguments are made from the original's."""
