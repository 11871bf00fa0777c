"""Reading and writing clouds."""

import ctypes
import os
import pathlib
import warnings
import weakref
from ctypes import byref, c_char_p, c_size_t, c_void_p

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _structs
from ._errors import ArgumentError
from ._interrupts import BYTES_OF_A_LONG_CALL, POINTS_OF_A_LONG_CALL, interruptible
from ._library import check, initialised, library
from ._views import Array, as_transform, view_points

Path = str | os.PathLike[str]

library.pcell_cloud_points.restype = _structs.Points
library.pcell_cloud_normals.restype = _structs.Points
library.pcell_cloud_field_count.restype = c_size_t
library.pcell_cloud_field_name.restype = c_char_p
library.pcell_cloud_format.restype = c_char_p
library.pcell_cloud_coordinate_system.restype = c_char_p
library.pcell_cloud_unit.restype = c_char_p
library.pcell_cloud_left_out.restype = c_char_p


class LeftOutWarning(UserWarning):
    """A file's format cannot hold all that the cloud came with."""


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def _encoded(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError(f"the path {path!r} has a zero byte")
    return encoded


class Cloud:
    """Every row of a file, as `read` gives it. Its arrays are read-only views of its memory."""

    def __init__(self, handle: c_void_p) -> None:
        self._handle = handle
        self._view: _structs.Points = library.pcell_cloud_points(handle)
        # A daemon thread may still be computing on it when Python exits.
        weakref.finalize(self, library.pcell_cloud_free, handle).atexit = False

    def __len__(self) -> int:
        return int(self._view.count)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        """Its points, wherever an array is wanted."""
        return np.array(self.points, dtype) if copy else np.asarray(self.points, dtype)

    def __repr__(self) -> str:
        return f"<pointcell.Cloud of {len(self)} points with {', '.join(self.fields)}>"

    def __reduce__(self) -> str:
        raise TypeError("a Cloud cannot be pickled or copied, but its arrays can")

    def _array(self, view: _structs.Points | _structs.Colors, columns: int) -> Array:
        kind = _structs.TYPES[view.type]
        if len(self) == 0:
            return np.empty((0, columns), kind)
        row_bytes = columns * kind.itemsize
        stride = view.stride or row_bytes
        memory = (ctypes.c_char * ((len(self) - 1) * stride + row_bytes)).from_address(view.data)
        vars(memory)["owner"] = self
        shape, strides = (len(self), columns), (stride, kind.itemsize)
        return np.ndarray(shape, kind, memoryview(memory).toreadonly(), strides=strides)

    @property
    def points(self) -> Array:
        """Rows of x, y and z: float32 where the file stores that, else float64."""
        return self._array(self._view, 3)

    @property
    def colors(self) -> Array | None:
        """Rows of red, green and blue; or without them, of a scanner's intensity."""
        colors = self._view.colors
        return self._array(colors, colors.channels) if colors.data else None

    @property
    def normals(self) -> Array | None:
        normals = library.pcell_cloud_normals(self._handle)
        return self._array(normals, 3) if normals.count else None

    @property
    def fields(self) -> list[str]:
        """The names of the per-point fields, all of which `write` passes on."""
        fields = map(c_size_t, range(library.pcell_cloud_field_count(self._handle)))
        return [_text(library.pcell_cloud_field_name(self._handle, field)) for field in fields]

    @property
    def format(self) -> str:
        return _text(library.pcell_cloud_format(self._handle))

    @property
    def coordinate_system(self) -> str:
        return _text(library.pcell_cloud_coordinate_system(self._handle))

    @property
    def unit(self) -> str:
        return _text(library.pcell_cloud_unit(self._handle))

    @property
    def left_out(self) -> str:
        """What the file holds that the cloud does not, such as "12 faces"."""
        return _text(library.pcell_cloud_left_out(self._handle))


def view_cloud(what: str, cloud: Cloud | ArrayLike, colors: ArrayLike | None) -> _structs.Points:
    if not isinstance(cloud, Cloud):
        return view_points(what, cloud, colors)
    view = view_points(what, cloud.points, cloud.colors if colors is None else colors)
    view.width = cloud._view.width
    return view


def read(path: Path) -> Cloud:
    """Reads PLY, PCD, LAS, LAZ, OBJ, text, .npy or KITTI's .bin."""
    handle = c_void_p()
    name, file = _encoded(path), pathlib.Path(path)
    with interruptible(is_long=file.is_file() and file.stat().st_size >= BYTES_OF_A_LONG_CALL):
        check(library.pcell_cloud_read(name, byref(handle)))
        return Cloud(handle)


def _as_cloud(cloud: Cloud | ArrayLike, colors: ArrayLike | None) -> Cloud:
    if not isinstance(cloud, Cloud):
        handle = c_void_p()
        check(library.pcell_cloud_create(view_points("the points", cloud, colors), byref(handle)))
        return Cloud(handle)
    if colors is not None:
        raise ArgumentError("a Cloud keeps its own colours; to replace them, write its points")
    return cloud


def write(
    path: Path,
    cloud: Cloud | ArrayLike,
    *,
    colors: ArrayLike | None = None,
    transform: ArrayLike | None = None,
    as_text: bool = False,
) -> None:
    """Writes the format that the extension names. A warning tells what that cannot hold."""
    cloud = _as_cloud(cloud, colors)
    options = initialised(_structs.WriteOptions)
    options.as_text = as_text
    if transform is not None:
        options.transform = ctypes.pointer(as_transform("transform", transform))
    report = initialised(_structs.WriteReport)
    name = _encoded(path)
    with interruptible(is_long=len(cloud) >= POINTS_OF_A_LONG_CALL):
        check(library.pcell_cloud_write(name, cloud._handle, byref(options), byref(report)))
    if report.left_out:
        warnings.warn(f"{path} leaves out {_text(report.left_out)}", LeftOutWarning, stacklevel=2)
