"""A table and a choice of columns to the numbers to fit."""
