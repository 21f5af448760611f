"""Make a scene fit for JSON. Each distinct array is sent once, in base64, named by its content."""

import base64
import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]

_LARGEST_SINGLE = 1e37


@dataclass(frozen=True, eq=False)
class Near:
    """Values sent at half the size, as distances from `origin` that are right to seven digits."""

    values: NDArray[np.float64]
    origin: float = 0.0


def near_each(rows: NDArray[np.float64], origins: NDArray[np.float64]) -> list[Near]:
    """One for each place along the last axis."""
    return [Near(rows[..., index], float(origin)) for index, origin in enumerate(origins)]


def pack(scene: Json) -> Json:
    arrays: Json = {}

    def convert(value: Any) -> Any:
        match value:
            case np.generic() | np.ndarray(ndim=0):
                return value.item()
            case np.ndarray() | Near():
                packed = _packed(value)
                name = hashlib.blake2b(repr(packed).encode(), digest_size=6).hexdigest()
                arrays[name] = packed
                return {"array": name}
            case dict():
                return {key: convert(item) for key, item in value.items()}
            case list() | tuple():
                return [convert(item) for item in value]
        return value

    return {**convert(scene), "arrays": arrays}


def _packed(values: NDArray[Any] | Near) -> Json:
    if isinstance(values, np.ndarray):
        return _encoded(values, "u2" if values.dtype == np.uint16 else "f8")
    distances = values.values - values.origin
    # The first distance sets the scale, since the last ones of a diverging run are out of sight.
    sizes = np.abs(distances[np.isfinite(distances) & (distances != 0)])
    unit = float(sizes[0]) if len(sizes) else 1.0
    shares = (distances / unit).clip(-_LARGEST_SINGLE, _LARGEST_SINGLE)
    return _encoded(shares, "f4") | {"origin": values.origin, "unit": unit}


def _encoded(values: NDArray[Any], dtype: str) -> Json:
    data = values.astype(f"<{dtype}").tobytes()
    return {"dtype": dtype, "shape": values.shape, "bdata": base64.b64encode(data).decode()}
