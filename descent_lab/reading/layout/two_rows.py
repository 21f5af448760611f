"""Two rows above the numbers: the halves of one header, or a header and a row of data with no values."""

from itertools import zip_longest

from descent_lab.reading.layout.names import numbers_are_names, repeats
from descent_lab.reading.layout.shapes import MISSING, TEXT, Row, value_columns


def completes(row: Row, header: Row, shape: str, below: list[Row]) -> bool:
    """Whether a row under the names is their second half, like years under "sales, sales"."""
    values = value_columns(shape)
    unlabelled = shape[0] == TEXT and row.cells[0] in ("", header.cells[0])
    if not row.has_values:
        return unlabelled and set(row.at(values)) == {TEXT}
    names = [*header.cells, *[""] * len(shape)]
    shared = repeats(header.cells) or not all(names[column] for column in values if column)
    if unlabelled and shared:
        return all(cell.isdigit() for cell in row.cells[1:] if cell)
    return (shared or unlabelled) and bool(numbers_are_names(row, shape, below))


def tells_apart(above: Row, header: Row, shape: str) -> bool:
    """Whether the row above supplies what names that repeat or are missing lack, as a title would not."""
    if len(above.cells) > len(shape) or sum(map(bool, above.cells)) < 2:
        return False
    fills_a_gap = any(name and not own for name, own in zip(above.cells, header.cells, strict=False))
    return repeats(header.cells) or (fills_a_gap and (shape[0] == TEXT or len(above.cells) == len(shape)))


def holds_excuses(row: Row, header: Row, shape: str, below: list[Row]) -> bool:
    """Whether a row of words under a whole header is data, like "Ana, ill, ill"."""
    if repeats(header.cells) or len(header.cells) < len(row.cells) or not all(header.cells[1:]):
        return False
    values = value_columns(shape)
    words = [cell for column, cell in enumerate(row.cells) if column in values and cell]
    all_alike = len(words) > len(set(words)) == 1
    come_again = any(word in other.cells for other in below for word in words[:3])
    ends_early = shape[0] == TEXT and len(row.cells) < len(shape)
    return all_alike or come_again or ends_early or MISSING in row.at(values)


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """Names on two rows. One in the upper row stands over the blank cells to its right too."""
    names, group = [], ""
    for above, own in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if own else "")
        names.append(" ".join(dict.fromkeys(part for part in (group, own) if part)).replace("\n", " "))
    return names
