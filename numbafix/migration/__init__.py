"""Joins the workspace, the engine, the runs and the verifier into whole jobs."""
