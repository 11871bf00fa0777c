"""Exact nearest neighbours, and matching descriptors."""

import math
from collections.abc import Iterable
from ctypes import byref, c_double, c_size_t, c_void_p
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs
from ._errors import ArgumentError
from ._interrupts import interruptible
from ._library import Device, check, choose, initialised, leased, library, unsigned
from ._views import Array, as_rows, view_vectors

# The first that holds every value of both sets is used, as on the command line.
COMMON_TYPES = (np.uint8, np.uint32, np.float32, np.float64)
MOST_MATCHES_PER_ROW = 64
PRODUCTS_OF_A_LONG_CALL = 10**10
ANSWERS_OF_A_LONG_CALL = 10**6


class Neighbors(NamedTuple):
    """Both are [queries, k], nearest first, and padded with -1 and infinity."""

    indices: NDArray[np.int32]
    squared_distances: NDArray[np.floating[Any]]


def _in_common_type(first: Array, second: Array) -> list[Array]:
    sets = [first, second]
    are_integers = all(rows.dtype.kind != "f" for rows in sets)
    for kind in COMMON_TYPES:
        would_round_distances = are_integers and kind is np.float32
        if not would_round_distances and all(np.can_cast(rows.dtype, kind) for rows in sets):
            return [rows.astype(kind, copy=False) for rows in sets]
    raise ArgumentError(f"float64 cannot hold {first.dtype} and {second.dtype}")


def _as_bytes(first: Array, second: Array) -> list[Array]:
    if first.dtype != second.dtype or first.dtype.kind == "f":
        types = f"{first.dtype} and {second.dtype}"
        raise ArgumentError(f"Hamming distance needs two sets of one integer type, not {types}")
    return [rows.view(np.uint8) for rows in (first, second)]


def knn(
    base: ArrayLike,
    queries: ArrayLike,
    k: int = 1,
    *,
    radius: float = math.inf,
    workers: int = 0,
    devices: str | Iterable[Device] = (),
) -> Neighbors:
    """Finds each query's `k` nearest rows of `base` within `radius`, ties to the lowest index."""
    base, queries = _in_common_type(as_rows("the base", base), as_rows("the queries", queries))
    k = unsigned("k", k)
    shape = (len(queries), k)
    distance_type = np.float32 if base.dtype == np.float32 else np.float64
    found = Neighbors(np.empty(shape, np.int32), np.empty(shape, distance_type))
    answers = _structs.Neighbors(
        indices=found.indices.ctypes.data,
        distances=found.squared_distances.ctypes.data,
        index_type=_structs.TYPES.index(found.indices.dtype),
        distance_type=_structs.TYPES.index(found.squared_distances.dtype),
    )
    question = (view_vectors(queries), c_size_t(k), c_double(radius))
    index = c_void_p()
    is_long = base.size * len(queries) >= PRODUCTS_OF_A_LONG_CALL
    is_long |= len(base) + found.indices.size >= ANSWERS_OF_A_LONG_CALL
    with leased(workers, devices) as lease, interruptible(is_long=is_long):
        try:
            check(library.pcell_index_build(lease, view_vectors(base), None, byref(index)))
            check(library.pcell_index_hybrid(lease, index, *question, answers))
        finally:
            library.pcell_index_free(index)
    return found


def match(
    set1: ArrayLike,
    set2: ArrayLike,
    *,
    norm: Literal["l2", "l1", "hamming"],
    k: int = 1,
    cross_check: bool = False,
    ratio: float = 0,
    max_distance: float = math.inf,
    workers: int = 0,
    devices: str | Iterable[Device] = (),
) -> NDArray[np.void]:
    """Gives records of `index1`, `index2` and `distance`, which is not squared."""
    options = initialised(_structs.MatchOptions)
    options.norm = choose("norm", norm, _structs.NORMS)
    options.k = unsigned("k", k)
    options.cross_check = cross_check
    options.ratio = ratio
    options.max_distance = max_distance

    convert = _as_bytes if norm == "hamming" else _in_common_type
    set1, set2 = convert(as_rows("set 1", set1), as_rows("set 2", set2))
    sets = (view_vectors(set1), view_vectors(set2))
    matches = np.empty(len(set1) * min(options.k, MOST_MATCHES_PER_ROW), _structs.MATCH)
    room, count = c_void_p(matches.ctypes.data), c_size_t()
    is_long = set1.size * len(set2) >= PRODUCTS_OF_A_LONG_CALL
    with leased(workers, devices) as lease, interruptible(is_long=is_long):
        check(library.pcell_match_sets(lease, *sets, byref(options), room, byref(count)))
    return matches[: count.value]
