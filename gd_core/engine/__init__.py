"""Batches, kept frames, the work limit, and quicker ways to the numbers of `descent.descend`."""
