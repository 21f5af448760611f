"""Automatic settings, the status of a run, its diagnosis, and sweeps."""
