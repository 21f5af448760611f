"""Read whatever someone's code printed: cleaning → records → columns → readings.

The reader only proposes. Where a number could be one thing or another, the right run settles it.
"""

from descent_lab.teaching.logs.histories import as_text
from descent_lab.teaching.logs.labels import Known
from descent_lab.teaching.logs.readings import MOST_LINES, Printout, read_printout

__all__ = ["MOST_LINES", "Known", "Printout", "as_text", "read_printout"]
