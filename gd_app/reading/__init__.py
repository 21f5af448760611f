"""Bytes to a table, and a table to a numeric data set, with a receipt.

A file goes through `text` and `separators`, or through `sheets`, to become a `grid` of cells.
`layout` finds the table between its `header` and its `footer`, and `columns` gives the cells their
meaning. `files` runs those steps. `selection` then picks the target and the features.
"""

from gd_app.reading.columns import Column, Kind
from gd_app.reading.dataset import Dataset
from gd_app.reading.files import read_table
from gd_app.reading.options import SEPARATORS, ReadOptions, Source
from gd_app.reading.ordering import order_pair
from gd_app.reading.selection import select
from gd_app.reading.sheets import sheet_names
from gd_app.reading.table import Table, table_from_columns

__all__ = [
    "SEPARATORS",
    "Column",
    "Dataset",
    "Kind",
    "ReadOptions",
    "Source",
    "Table",
    "order_pair",
    "read_table",
    "select",
    "sheet_names",
    "table_from_columns",
]
