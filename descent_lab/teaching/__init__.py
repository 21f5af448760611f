"""Lessons, presets, races, samples, and the reading of printed logs."""
