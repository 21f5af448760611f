"""Quicker ways to the same numbers as `descent.descend`, for rules that are linear."""
