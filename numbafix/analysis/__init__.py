"""What the source, and a run of it, say about a project. Nothing here edits or reports."""
