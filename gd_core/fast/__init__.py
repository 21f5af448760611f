"""Quicker ways to the same numbers as `descent.descend`."""

import numpy as np

# These paths make and free arrays of about a megabyte at a great rate. glibc hands such memory back to
# the system each time, which doubles their cost, until it has seen one larger block freed. Show it one.
np.empty(2_000_000)
