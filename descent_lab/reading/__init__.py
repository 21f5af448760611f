"""Bytes to a table, and a table to a numeric data set, with a receipt.

`source` turns a file into a grid of cells, `layout` finds the table in the grid, `values` gives the
cells their meaning, and `summaries` marks the rows that are not data. `files` runs those steps.
`dataset` then picks the target and the features, and settles the `doubts` that any step raised.
"""

from descent_lab.reading.dataset.numeric import Dataset
from descent_lab.reading.dataset.settling import select
from descent_lab.reading.doubts import Question, Reading
from descent_lab.reading.files import read_table, with_summaries
from descent_lab.reading.frames import table_from_columns
from descent_lab.reading.given import Source, find_name
from descent_lab.reading.ordering import order_pair, place_file
from descent_lab.reading.table import Table
from descent_lab.reading.values.columns import Column, Kind
from descent_lab.settings import ReadOptions

__all__ = [
    "Column",
    "Dataset",
    "Kind",
    "Question",
    "ReadOptions",
    "Reading",
    "Source",
    "Table",
    "find_name",
    "order_pair",
    "place_file",
    "read_table",
    "select",
    "table_from_columns",
    "with_summaries",
]
