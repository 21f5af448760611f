"""A file's bytes to a grid of text cells."""
