"""Judging the numbers that someone else's code printed."""
