"""The import statements that a fix needs, changes or uses up."""
