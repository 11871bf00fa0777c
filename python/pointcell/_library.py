"""Loading the installed libpointcell, and calling it. ctypes releases the GIL for each call."""

import ctypes
import operator
import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import Structure, byref, c_char_p, c_size_t, c_void_p
from typing import Literal, TypeVar

from . import _structs
from ._errors import ERROR_OF_STATUS, ArgumentError, Error

Device = Literal["cpu", "opencl", "cuda"]
Sized = TypeVar("Sized", bound=Structure)

SONAME = "libpointcell.so.0"


def _places() -> Iterator[str]:
    if "POINTCELL_LIBRARY" in os.environ:
        yield os.environ["POINTCELL_LIBRARY"]
        return
    yield SONAME
    # The loader does not know of a private prefix, nor of /usr/local before ldconfig has run.
    try:
        command = ["pkg-config", "--silence-errors", "--variable=libdir", "pointcell"]
        folder = subprocess.check_output(command, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return
    yield f"{folder}/{SONAME}"


def _load() -> ctypes.CDLL:
    causes = []
    for place in _places():
        try:
            return ctypes.CDLL(place)
        except OSError as error:
            causes.append(str(error))
    raise ImportError(
        f"pointcell needs its C library: {'; '.join(causes)}. Run `make install`, and for a prefix "
        "of your own set PKG_CONFIG_PATH, or POINTCELL_LIBRARY to the library's file."
    )


library = _load()
library.pcell_version.restype = c_char_p
library.pcell_last_error.restype = c_char_p


def check(status: int) -> None:
    if status != 0:
        cause = library.pcell_last_error().decode(errors="replace")
        raise ERROR_OF_STATUS.get(status, Error)(cause)


def c_name(kind: type[Structure]) -> str:
    return "pcell" + re.sub("([A-Z])", r"_\1", kind.__name__).lower()


def initialised(kind: type[Sized]) -> Sized:
    """A struct that has been through its _init call."""
    struct = kind()
    getattr(library, f"{c_name(kind)}_init")(byref(struct), c_size_t(ctypes.sizeof(kind)))
    return struct


def choose(argument: str, word: str, choices: Sequence[str]) -> int:
    if word not in choices:
        raise ArgumentError(f"{argument} takes one of {', '.join(choices)}, not {word!r}")
    return choices.index(word)


def choose_bits(argument: str, words: str | Iterable[str], choices: Sequence[str]) -> int:
    """A string is a list with commas, as on the command line."""
    chosen = words.split(",") if isinstance(words, str) else words
    return sum({1 << choose(argument, word.strip(), choices) for word in chosen})


def unsigned(argument: str, value: int, bits: int = 32) -> int:
    """ctypes would wrap a number that does not fit, and NumPy a product of its own integers."""
    value = operator.index(value)
    if not 0 <= value < 2**bits:
        raise ArgumentError(f"{argument} cannot be {value}")
    return value


@contextmanager
def leased(workers: int, devices: str | Iterable[Device]) -> Iterator[c_void_p]:
    options = initialised(_structs.LeaseOptions)
    options.workers = unsigned("workers", workers)
    options.devices = choose_bits("devices", devices, _structs.DEVICE_BITS)
    lease = c_void_p()
    check(library.pcell_lease_allocate(byref(options), byref(lease)))
    try:
        yield lease
    finally:
        library.pcell_lease_free(lease)
