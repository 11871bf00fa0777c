"""NumPy arrays as the library's views. Each view keeps its array alive."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs
from ._errors import ArgumentError

Array = NDArray[Any]

POINT_TYPES = (np.dtype("f4"), np.dtype("f8"))
COLOR_TYPES = (np.dtype("u1"), np.dtype("u2"), *POINT_TYPES)


def as_rows(what: str, values: ArrayLike) -> Array:
    """Copies only if the numbers of a row do not lie side by side, in this machine's byte order."""
    array = np.asarray(values)
    if array.ndim != 2 or array.dtype.kind not in "fiu":
        raise ArgumentError(f"{what} must be rows of numbers, not {array.dtype} {array.shape}")
    row_stride, stride = array.strides
    are_apart = row_stride >= array.shape[1] * array.itemsize
    if stride == array.itemsize and are_apart and array.dtype.isnative:
        return array
    return np.ascontiguousarray(array, array.dtype.newbyteorder("="))


def _describe(view: ctypes.Structure, array: Array) -> None:
    view.data = array.ctypes.data
    view.stride = 0 if array.flags.c_contiguous else array.strides[0]
    view.type = _structs.TYPES.index(array.dtype)


def _check_type(what: str, array: Array, types: Sequence[np.dtype[Any]]) -> None:
    if array.dtype not in types:
        raise ArgumentError(f"{what} must be {' or '.join(map(str, types))}, not {array.dtype}")


def _as_colors(what: str, values: ArrayLike, count: int) -> Array:
    array = np.asarray(values)
    array = as_rows(what, array[:, None] if array.ndim == 1 else array)
    _check_type(what, array, COLOR_TYPES)
    if array.shape not in ((count, 1), (count, 3)):
        raise ArgumentError(f"{what} must be {count} rows of 1 or 3, not {array.shape}")
    return array


def view_points(what: str, points: ArrayLike, colors: ArrayLike | None) -> _structs.Points:
    array = as_rows(what, points)
    if array.shape[1] != 3:
        raise ArgumentError(f"{what} must be rows of x, y and z, not of shape {array.shape}")
    if array.dtype not in POINT_TYPES:
        array = array.astype(np.float64)
    view = _structs.Points(count=len(array))
    _describe(view, array)
    view.array = array
    if colors is not None:
        view.color_array = _as_colors(f"the colours of {what}", colors, len(array))
        view.colors.channels = view.color_array.shape[1]
        _describe(view.colors, view.color_array)
    return view


def view_vectors(array: Array) -> _structs.Vectors:
    view = _structs.Vectors(count=len(array), dimensions=array.shape[1])
    _describe(view, array)
    view.array = array
    return view


def as_transform(what: str, matrix: ArrayLike) -> "ctypes.Array[ctypes.c_double]":
    array = np.asarray(matrix, np.float64)
    if array.shape != (4, 4):
        raise ArgumentError(f"{what} must be a 4x4 matrix, not of shape {array.shape}")
    return _structs.Transform(*array.flat)
