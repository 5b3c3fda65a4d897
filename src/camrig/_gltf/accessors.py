"""Typed arrays out of a document's buffers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .document import Document

_TYPES = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
# An accessor with no buffer view is all zeros, so no file size bounds its count.
_MOST_ZEROS = 10**8


def read_accessor(document: Document, index: int) -> NDArray[Any]:
    """An array of shape (count, width). Normalised integers come back as floats."""
    accessor = document.item(document.root.accessors, index, "accessor")
    dtype, width = np.dtype(_TYPES[accessor.component_type]), _WIDTHS[accessor.type]

    def rows(view: int, offset: int, count: int, dtype: np.dtype[Any], width: int) -> NDArray[Any]:
        data = document.view_bytes(view)
        size = dtype.itemsize * width
        stride = document.root.buffer_views[view].byte_stride or size
        if count == 0:
            return np.zeros((0, width), dtype)
        if stride < size or offset + (count - 1) * stride + size > len(data):
            raise document.error(f"accessor {index} has {count} items, more than its buffer view holds")
        return np.ndarray((count, width), dtype, data, offset, (stride, dtype.itemsize))

    if accessor.buffer_view is not None:
        values = rows(accessor.buffer_view, accessor.byte_offset, accessor.count, dtype, width)
    elif accessor.count * width > _MOST_ZEROS:
        raise document.error(f"accessor {index} has {accessor.count} items and no data")
    else:
        values = np.zeros((accessor.count, width), dtype)
    if sparse := accessor.sparse:
        kind = np.dtype(_TYPES[sparse.indices.component_type])
        places = rows(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count, kind, 1)[:, 0]
        if places.size and places.max() >= accessor.count:
            raise document.error(f"accessor {index} has a sparse index past its {accessor.count} items")
        values = values.copy()
        values[places] = rows(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, dtype, width)
    return normalize(values) if accessor.normalized else values


def normalize(values: NDArray[Any]) -> NDArray[Any]:
    """Integers as the fractions that they stand for."""
    return values if values.dtype.kind == "f" else np.maximum(values / np.iinfo(values.dtype).max, -1.0)
