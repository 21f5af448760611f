"""Bytes to UTF-8 with one kind of line end."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass

import chardet
import numpy as np

from descent_lab import limits
from descent_lab.messages import Message, Refusal
from descent_lab.reading.given import Source
from descent_lab.reading.quoting import brief
from descent_lab.reading.source.grid import check_size

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
# Titles, comments and footnotes do not count as rows, so the early check leaves room for them.
_SPARE_LINES = 10_000
_PIECE = 1 << 18
_ENOUGH_ASCII = 1 << 16
_WEB_PAGE = re.compile(rb"(?is)(<[?!][^>]*>\s*)*<(!doctype html|html|head|meta|table)[\s>]")


@dataclass(frozen=True)
class Text:
    file: str
    data: bytes
    lines: int
    encoding: str
    receipt: Message
    notes: tuple[Message, ...]


def decode(source: Source, encoding: str | None) -> Text:
    # Old editors end a file with Ctrl-Z.
    file, data = source.label, source.data.removesuffix(b"\x1a")
    if data.startswith(b"MATLAB") and b"MAT-file" in data[:24]:
        raise Refusal(
            "“{file}” is a MATLAB .mat file. Save it as text, with writematrix([X y], 'data.csv') in MATLAB "
            "or csvwrite('data.csv', [X y]) in Octave.",
            file=file,
        )
    # More ASCII tells the detector nothing more, and takes it as long as all the rest of the reading.
    is_ascii = data.isascii()
    enough = _ENOUGH_ASCII if is_ascii else len(data)
    used = encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=enough)["encoding"]
    if used is None:
        raise Refusal(
            "“{file}” is not a table: it holds binary data, such as a picture. Use a CSV, text or xlsx "
            "file, or set “encoding” if this is text.",
            file=file,
        )
    try:
        # ASCII is UTF-8 already, which spares two copies of a large file.
        plain = is_ascii and b"1,2\n".decode(used, "replace") == "1,2\n"
        data = data if plain else data.decode(used).replace("\ufeff", "").encode()
    except (LookupError, ValueError):
        raise Refusal(
            "“{file}” cannot be read as {encoding}. Set “encoding” to one like utf-8, gb18030 or cp1252.",
            file=file,
            encoding=brief(used),
        ) from None
    if _WEB_PAGE.match(data[:4096].lstrip()):
        raise Refusal(
            "“{file}” is a web page, not a table. Download the file itself (on GitHub, with “Raw”), or copy "
            "the table from the page and paste it.",
            file=file,
        )
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = _count_line_ends(data) + (not data.endswith(b"\n"))
    check_size(file, rows=lines - _SPARE_LINES)
    _check_line_lengths(file, data)

    name = "utf-8" if plain and not encoding else codecs.lookup(used).name
    guess = Message(
        "The encoding of “{file}” was guessed to be {encoding}. If names look wrong, set “encoding”.",
        file=file,
        encoding=name,
    )
    certain = encoding or plain or name.startswith("utf")
    receipt = Message("“{file}” is text in the {encoding} encoding.", file=file, encoding=name)
    return Text(file, data, lines, name, receipt, () if certain else (guess,))


def respelled(name: str, encoding: str) -> dict[str, str]:
    """What a name would be in each other encoding that can read it. Some bytes are valid in several."""
    spellings = {}
    # Any bytes can be read as cp1252, so that is no rival to valid UTF-8.
    for other in {"utf-8": ["gb18030"], "gb18030": ["cp1252"], "cp1252": ["gb18030"]}.get(encoding, []):
        with suppress(UnicodeError):
            spellings[other] = name.encode(encoding).decode(other)
    return spellings


def _count_line_ends(data: bytes) -> int:
    """Four times as fast as bytes.count."""
    codes = np.frombuffer(data, np.uint8)
    pieces = np.array_split(codes, len(codes) // _PIECE + 1)
    return sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)


def _check_line_lengths(file: str, data: bytes) -> None:
    start = 0
    while len(data) - start > limits.MAX_LINE_LENGTH:
        end = data.rfind(b"\n", start, start + limits.MAX_LINE_LENGTH + 1)
        if end < 0:
            raise Refusal(
                "Line {line} of “{file}” is longer than the limit of {limit:,} bytes. Give each row a line.",
                line=data.count(b"\n", 0, start) + 1,
                file=file,
                limit=limits.MAX_LINE_LENGTH,
            )
        start = end + 1
