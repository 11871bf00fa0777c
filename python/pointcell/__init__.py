"""Point-cloud registration, exact nearest neighbours and descriptor matching, on NumPy arrays.

Arrays of a supported type whose rows are contiguous are not copied, and the GIL is released while
the library works. docs/python.md is the guide.
"""

from ._errors import (
    ArgumentError,
    DeviceError,
    Error,
    FileError,
    OperatingSystemError,
    OutOfMemoryError,
)
from ._files import Cloud, LeftOutWarning, read, write
from ._library import library as _c_library
from ._registration import Registration, register
from ._search import Neighbors, knn, match

__version__: str = _c_library.pcell_version().decode()

__all__ = [
    "ArgumentError",
    "Cloud",
    "DeviceError",
    "Error",
    "FileError",
    "LeftOutWarning",
    "Neighbors",
    "OperatingSystemError",
    "OutOfMemoryError",
    "Registration",
    "knn",
    "match",
    "read",
    "register",
    "write",
]
