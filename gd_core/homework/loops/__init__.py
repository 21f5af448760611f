"""The loops that a student may have written, and a quick way to run many of them."""
