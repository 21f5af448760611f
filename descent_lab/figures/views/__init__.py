"""One module for each kind of view, and what they share."""
