"""Numbers as people read them."""

import math

from descent_lab.messages import _


def _scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def readable(value: float, digits: int = 0) -> str:
    """Four decimals where that suits the size, as courses print them, and at least `digits` digits."""
    if not math.isfinite(value):
        return _("too large")
    if value == 0:
        return "0"
    power = math.floor(math.log10(abs(value)))
    if not -4 <= power < 9:
        return _scientific(value, max(digits, 5))
    decimals = 3 - power if power < -2 else min(4, max(0, 4 - power))
    return f"{value:,.{max(decimals, digits - 1 - power)}f}"


def brief(value: float, digits: int = 3) -> str:
    """A few significant digits and no trailing zeros, for a figure inside a sentence."""
    if not math.isfinite(value):
        return _("too large")
    rounded = float(f"{value:.{digits}g}")
    if rounded == 0 or 1e-4 <= abs(rounded) < 1e9:
        return f"{rounded:,.15g}"
    mantissa, exponent = _scientific(rounded, digits).split("e")
    return f"{float(mantissa):g}e{exponent}"


def percent(share: float) -> str:
    return f"{brief(100 * share, 2 if share < 0.985 else 3)}%"


def precise(value: float) -> str:
    """Enough digits to check with a calculator."""
    return brief(value, 7)


def vector(texts: list[str]) -> str:
    """Semicolons keep numbers apart when they hold commas themselves."""
    return "(" + ("; " if any("," in text for text in texts) else ", ").join(texts) + ")"
