"""Plain text into HTML or a terminal, where it stays plain text."""

import unicodedata
from html import escape

Grid = list[list[str]]
"""A table's cells, row by row. The first row and the first column name the others."""


def tag(name: str, text: object, css_class: str = "") -> str:
    return f'<{name} class="{css_class}">{escape(str(text))}</{name}>'


def html_table(grid: Grid, label: str) -> str:
    head = "".join(f'<th scope="col">{escape(cell)}</th>' if cell else "<td></td>" for cell in grid[0])
    body = "".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join(f"<td>{escape(cell)}</td>" for cell in cells)}</tr>'
        for name, *cells in grid[1:]
    )
    # A table that may scroll sideways has to be reachable by keyboard.
    return (
        f'<div class="gd-table" tabindex="0" role="group" aria-label="{escape(label)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)


def text_table(grid: Grid) -> list[str]:
    def width(cell: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in cell)

    widths = [max(map(width, column)) for column in zip(*grid, strict=True)]
    lines = []
    for row in grid:
        first, *gaps = (" " * (most - width(cell)) for cell, most in zip(row, widths, strict=True))
        lines.append(
            "   ".join([row[0] + first, *(gap + cell for gap, cell in zip(gaps, row[1:], strict=True))])
        )
    return lines
