"""Take out of a printout the digits that are not values, and put each array back on one line."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from descent_lab.teaching.logs.equations import as_assignments, equation_pattern
from descent_lab.teaching.logs.labels import COSTS, COUNTS, Known

NUMBER = re.compile(
    r"(?<![a-zθβ0-9_.])[-+]?(?:(?:\d+\.(?!\.\.)\d*|\.\d+|\d+)(?:e[-+]?\d+)?|(?:nan|infinity|inf|na)(?![a-z]))"
)
LENGTH = "elided"  # labels the length that numpy prints after an elided array


def _without_thousands(match: re.Match[str]) -> str:
    return re.sub(r"(?<=\d),(?=\d)", "", match[0])


# Each has a word that the text must hold for it to be worth a search.
_REWRITES: list[tuple[str, re.Pattern[str], Any]] = [
    (hint, re.compile(pattern, re.MULTILINE), replacement)
    for hint, pattern, replacement in (
        # terminals, notebooks and loggers
        ("\x1b", r"\x1b\[[\d;]*[a-z]", ""),
        ("", r"^[ \t]*(?:(?:in|out) ?\[\d+\]:|>>+|#+>?)", ""),
        ("warning", r"^.*warning:.*(?:\n  [a-z_].*)?$", lambda match: "\n" * match[0].count("\n")),
        ("error", r"^\w+error: [a-z].*", ""),
        (":", r"\d{4}[-/]\d\d[-/]\d\d[ t]?|(?<![\d.])\d\d?:\d\d:\d\d(?:[.,]\d+)?(?![\d.])", ""),
        # the progress bars of Keras and tqdm
        ("/", r"^ *\d+/\d+ *(?:\[[=>.]+\]|━+|(?=- \d+m?s))", ""),
        ("%|", r"\d+%\|[^|\n]*\|( *\d+)/\d+ \[[\d:?<]+,[^,\]\n]*", r" \1 ["),
        ("s", r"(?<![\w.])\d+(?:\.\d+)? ?(?:[mμun]?s|sec(?:ond)?s?|秒)(?:/(?:step|epoch|it))?(?![a-z])", ""),
        ("%", r"(?<![\w.])\d+(?:\.\d+)?%", ""),
        # the wrappers of numpy, PyTorch and TensorFlow
        ("shape", r"(?<=\]),(\s*)shape=\((\d+)(?:, ?\d*)*\)", rf"\1 {LENGTH} \2"),
        ("shape", r", shape=\([\d, ]*\)(?=, dtype=\w+\))", ""),
        ("tf.", r"<tf\.\w+:? (?:'[^'\n]*' )?shape=\([\d, ]*\),? dtype=\w+, numpy=", ""),
        ("=", r",(\s*)(?:grad_fn=<\w+>|requires_grad=\w+|dtype=[\w.]+|device='[\w:]+')", r"\1"),
        ("parameter", r"parameter containing:", ""),
        ("(", r"\b(?:(?:np|numpy|tf|torch)\.)?(?:array|matrix|tensor|(?:float|int)\d*|ordereddict)\(", "("),
        # Octave, R and pandas
        ("column", r"^ *columns 1 (?:through|and) \d+:?$", "["),
        ("column", r"columns? \d+(?: (?:through|and) \d+)?:?$|\[\d+ rows x \d+ columns\]", ""),
        (",", r"^ *\[\d+,\]|\[,\d+\]", ""),
        ("dtype:", r"^.*\bdtype: \w+$", ""),
        # labels and counters
        (
            "",
            r"\b(theta|θ|beta|w|b|weights?|coef|params?) ?(?:\[(\d+)\]|\((\d+)\)|_(\d+)| (\d)(?= ?[:=]))"
            r"(?= ?[:=,]| +[-\d])",
            r"\1\2\3\4\5",
        ),
        # Commas between thousands, where spaces separate the numbers.
        (",", r"^(?=.*\d,? +-?\d)(?!.*\d,(?!\d{3}\b)\d)(?!.*\.\d+,\d).*,\d{3}\.\d.*$", _without_thousands),
        ("[", r"(?<=[a-z])\[(\d+)\]", r"\1"),
        ("", rf"\b({COUNTS}|{COSTS})_?(?=\d)", r"\1 "),
        ("j", r"\bj\([^()\n]*\)", "j"),
        ("", r"(?<![\w.])(\d+)(?:st|nd|rd|th)\b", r"\1"),
        ("", r"(?<![\w.])(\d+) *(?:/| of ) *\d+(?![\d.])", r"\1"),
        (",", r"(?<=[a-z:=$]) ?[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)", _without_thousands),
    )
]
_CONTINUES_AN_ARRAY = re.compile(rf"[\s\[\]()]*(?:[-+.,\d]|nan|inf|{LENGTH}|$)")
_R_INDEX = re.compile(r"^ *\[(\d+)\] ", re.MULTILINE)
_COMMON_FACTOR = re.compile(r"\s*1(?:\.0*)?e([-+]?\d{1,3}) *\*\s*")


def clean_lines(text: str, known: Known) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, in lower case, after its number in the text."""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("\r\n", "\n")
    # A carriage return makes a terminal write over the line.
    text = (
        "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
        if "\n" in text
        else text.replace("\r", "\n")
    )
    for hint, pattern, replacement in _REWRITES:
        if hint in text:
            text = pattern.sub(replacement, text)
    if re.search(r"\d\.\d", text):
        sizes = "|".join(map(str, {1, known.rows, known.size, len(known.terms)}))
        text = re.sub(rf"\((?:{sizes}),(?: (?:{sizes}))?\)", "", text)  # the shapes of arrays
    equation = equation_pattern(known)
    for number, line in _joined(_without_common_factors(_without_r_indices(text).split("\n"))):
        yield number, as_assignments(line, known) if equation.search(line) else line


def _without_r_indices(text: str) -> str:
    """R opens a vector with [1], and each further line of it with the index of its first entry."""
    indices = set(_R_INDEX.findall(text))
    if indices == {"1"}:
        return _R_INDEX.sub("", text)
    if "1" in indices and re.search(r"^ *\[1\](?: +[-\d.e+]+){3}", text, re.MULTILINE):
        return re.sub(
            r"^ *\[1\]((?: .*)(?:\n *\[(?!1\])\d+\] .*)*)",
            lambda match: f"[{_R_INDEX.sub('', match[1])}]",
            text,
            flags=re.MULTILINE,
        )
    return text


def _without_common_factors(lines: list[str]) -> Iterator[str]:
    """Octave and MATLAB print "1.0e+05 *" above a matrix."""
    power = ""
    for line in lines:
        if factor := _COMMON_FACTOR.fullmatch(line):
            power, line = f"e{factor[1]}", ""
        elif re.search("[a-z]", line):
            power = ""
        yield NUMBER.sub(rf"\g<0>{power}", line) if power else line


def _joined(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    parts: list[str] = []
    first = depth = 0
    for number, line in enumerate(lines, 1):
        if parts and not (depth > 0 and _CONTINUES_AN_ARRAY.match(line)):
            yield first, " ".join(parts)
            parts, depth = [], 0
        if line.strip():
            first = first if parts else number
            parts.append(line)
            depth += line.count("[") + line.count("(") - line.count("]") - line.count(")")
    if parts:
        yield first, " ".join(parts)
