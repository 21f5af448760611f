"""Bytes to a table, and a table to a numeric data set, with a receipt.

A file goes through `text` and `separators`, or through `sheets`, to become a `grid` of cells.
`layout` finds the table between its `header` and its `footer`, and `columns` gives the cells their
meaning. `files` runs those steps. `selection` then picks the target and the features.
"""

from descent_lab.reading.dataset.numeric import Dataset
from descent_lab.reading.dataset.selection import select
from descent_lab.reading.files import read_table
from descent_lab.reading.options import SEPARATORS, ReadOptions, Source
from descent_lab.reading.ordering import order_pair
from descent_lab.reading.source.sheets import sheet_names
from descent_lab.reading.table import Table, table_from_columns
from descent_lab.reading.values.columns import Column, Kind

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
