"""The language server: the engine's findings and fixes, for the buffers open in an editor."""
