"""Every limit on input. A host changes one with an environment variable: DESCENT_LAB_MAX_ROWS=100000."""

import os

from gd_core import WORK_LIMIT


def _limit(name: str, default: float) -> int:
    return int(float(os.environ.get(f"DESCENT_LAB_{name}", default)))


MAX_FILE_MB = _limit("MAX_FILE_MB", 200)
MAX_ROWS = _limit("MAX_ROWS", 2_000_000)
MAX_COLUMNS = _limit("MAX_COLUMNS", 2_000)
MAX_LINE_LENGTH = _limit("MAX_LINE_LENGTH", 1_000_000)
MAX_SHEET_CELLS = _limit("MAX_SHEET_CELLS", 20_000_000)
# Counted after text columns and powers are expanded.
MAX_FEATURES = _limit("MAX_FEATURES", 200)
MAX_DEGREE = _limit("MAX_DEGREE", 20)
MAX_LINK_LENGTH = _limit("MAX_LINK_LENGTH", 8_000)
MAX_PREDICTIONS = _limit("MAX_PREDICTIONS", 100_000)
# In the units of gd_core.work.
MAX_WORK = _limit("MAX_WORK", WORK_LIMIT)
