"""A fitted equation, such as "h(x) = -3.630 + 1.166x", as labelled entries of θ."""

import re
from functools import lru_cache

from descent_lab.teaching.logs.labels import Known

_SIZE = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf"


def _variables(known: Known) -> str:
    names = sorted((re.escape(term.lower()) for term in known.terms), key=len, reverse=True)
    return rf"(?:x_?\d*|{'|'.join(names) or 'x'})(?![a-z_])"


@lru_cache(maxsize=8)
def equation_pattern(known: Known) -> re.Pattern[str]:
    """Finds a number that multiplies a variable, where that is not the variable's own value."""
    return re.compile(rf"[\d.][)\]]* ?(?:[*×·] ?[a-z]|{_variables(known)}(?! ?[:=,]| +[\d.]))")


def as_assignments(line: str, known: Known) -> str:
    """The line as it is, unless it holds a sum of terms."""
    variable = rf"(?: ?[*×·] ?(?P<named>{_variables(known)}|[a-z]\w*)| ?(?P<adjacent>{_variables(known)}))"
    power = r"(?: ?(?:\^|\*\*) ?(?P<power>\d+))?"
    term = re.compile(rf"\s*(?P<signs>[-+\s(\[]*)(?P<size>{_SIZE})[)\]]*(?:{variable}{power})?")
    for opening in reversed([0, *(match.end() for match in re.finditer("[=:≈]", line))]):
        terms: list[re.Match[str]] = []
        end = opening
        while (match := term.match(line, end)) and (not terms or re.search("[-+]", match["signs"])):
            terms.append(match)
            end = match.end()
        constants = [each for each in terms if not (each["named"] or each["adjacent"])]
        if len(constants) <= 1 and len(terms) > len(constants):
            slopes = [each for each in terms if each not in constants]
            if len(slopes) == len(known.terms):
                slopes.sort(key=lambda each: _place(each, known))
                entries = [f"intercept {_value(each)}" for each in constants]
                entries.append(f"slopes [{' '.join(map(_value, slopes))}]")
                # What the equation predicts is no label of its numbers.
                return re.sub(r"\S+ ?[=≈]$", "", line[:opening]) + " " + " ".join(entries) + line[end:]
    return line


def _place(term: re.Match[str], known: Known) -> tuple[int, int]:
    name = term["named"] or term["adjacent"]
    names = [each.lower() for each in known.terms]
    number = names.index(name) if name in names else int(re.sub(r"\D", "", name)[:6] or 0)
    return number, int((term["power"] or "1")[:6])


def _value(term: re.Match[str]) -> str:
    return "-" * (term["signs"].count("-") % 2) + term["size"]
