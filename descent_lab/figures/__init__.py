"""Plotly figures and the marks that move above them: all that the player draws, computed once.

Figures are plain dicts, since graph_objects takes longer to validate one than the browser takes to
draw it. The tests validate them instead.
"""
