"""Lines that hold a row, but with something around it."""

import re

_END_COMMENT = re.compile(r"(?m)^([-+\d.,，;|eE \t]*\d)[ \t]+# [^\t\n]*$".encode())
_QUOTED_LINE = re.compile(rb'(?m)^"((?:[^"\n]|"")*+)"$')
_LIST = re.compile(
    rb"\s*(?:(?P<name>[^\d\s,;:=][^,;:=\t]{0,40}?) ?[:=] *)?(?P<bracket>\[)? *"
    rb"(?P<values>-?\d++(?:\.\d++)?+(?:(?:, *+|; *+| ++)-?\d++(?:\.\d++)?+)*+) *\]?;?\s*"
)
_POINT = re.compile(rb"\(([-\d. ]+(?:,[-\d. ]+)+)\)")
_MOST_LISTS = 4
_AS_FORMULA = re.compile(rb'(?m)(^|[,;\t])="')
_FIRST_BYTES = 1 << 16


def without_end_comments(data: bytes) -> bytes:
    """Less the "# remark" that numpy allows after a row of numbers."""
    # Looking for one byte is far quicker than for three, so look for those only up to the last "#".
    end = data.rfind(b"#") + 2
    commented = any(data.find(mark, 0, end) >= 0 for mark in (b" # ", b"\t# "))
    return _END_COMMENT.sub(rb"\1", data) if commented else data


def with_lists_as_rows(data: bytes) -> bytes:
    """Exercises give lists, like "x: 1, 2, 3" or "y = [2, 4, 7]", or points like (1, 2)."""
    if len(data) > _FIRST_BYTES:
        return data
    if (points := _POINT.findall(data)) and not _POINT.sub(b"", data).strip(b" \t\n,;.[]{}"):
        return b"\n".join(points)
    lists = [_LIST.fullmatch(line) for line in data.strip().split(b"\n", _MOST_LISTS) if line.strip()]
    if not lists or not all(found and (found["name"] or found["bracket"]) for found in lists):
        return data
    if re.search(rb"\d,\d+;? ", data):
        return data  # Those commas are decimal marks.
    rows = [[found["name"], *re.split(rb"\s*[,;]\s*|\s+", found["values"])] for found in lists if found]
    return b"\n".join(b"\t".join(filter(None, row)) for row in rows) if len(rows[0]) > 3 else data


def without_formula_signs(data: bytes) -> bytes:
    """Some exports write ="12", so that a spreadsheet will not reformat the cell."""
    return _AS_FORMULA.sub(rb'\1"', data) if b'="' in data[:_FIRST_BYTES] else data


def without_line_quotes(data: bytes, sample: bytes) -> bytes:
    """A spreadsheet that opened a whole row into one cell saves each line in quotation marks."""
    lines = filter(None, sample.split(b"\n"))
    if not all(map(_QUOTED_LINE.fullmatch, lines)):
        return data
    return _QUOTED_LINE.sub(lambda line: line[1].replace(b'""', b'"'), data)
