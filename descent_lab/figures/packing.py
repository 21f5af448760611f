"""Make a scene fit for JSON. Each distinct array is sent once, in base64, named by its content."""

import base64
import hashlib
from typing import Any

import numpy as np

Json = dict[str, Any]


def pack(scene: Json) -> Json:
    arrays: Json = {}

    def convert(value: Any) -> Any:
        match value:
            case np.ndarray():
                dtype = "u2" if value.dtype == np.uint16 else "f8"
                data = value.astype(f"<{dtype}").tobytes()
                name = hashlib.blake2b(data + repr(value.shape).encode(), digest_size=6).hexdigest()
                arrays[name] = {
                    "dtype": dtype,
                    "shape": value.shape,
                    "bdata": base64.b64encode(data).decode(),
                }
                return {"array": name}
            case dict():
                return {key: convert(item) for key, item in value.items()}
            case list() | tuple():
                return [convert(item) for item in value]
            case np.generic():
                return value.item()
        return value

    return {**convert(scene), "arrays": arrays}
