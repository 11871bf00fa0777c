"""A peer's reader in a warm process: the counterpart of serve_read.c.

Usage: serve_readers.py legacy|tensor|laspy FILE

The first two are Open3D's. The clock stops when the coordinates are in an array.
"""

import importlib
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np


def reader_named(name: str) -> Callable[[str], Any]:
    peer = importlib.import_module("laspy" if name == "laspy" else "open3d")
    if name != "laspy":
        # Its warnings would go to the standard output, among the answers.
        peer.utility.set_verbosity_level(peer.utility.VerbosityLevel.Error)
    if name == "legacy":
        return lambda path: np.asarray(peer.io.read_point_cloud(path).points).T
    if name == "tensor":
        return lambda path: peer.t.io.read_point_cloud(path).point.positions.numpy().T

    def read_las(path: str) -> list[Any]:
        las = peer.read(path)
        return [np.asarray(axis) for axis in (las.x, las.y, las.z)]  # Faster than its `xyz`.

    return read_las


def main() -> None:
    read = reader_named(sys.argv[1])
    for _ in sys.stdin:
        started = time.perf_counter()
        axes = read(sys.argv[2])
        seconds = time.perf_counter() - started
        sums = [float(np.sum(axis, dtype=np.float64)) for axis in axes]
        print(json.dumps({"seconds": seconds, "points": len(axes[0]), "sums": sums}), flush=True)
        del axes  # Or the next run would be charged for freeing them.


if __name__ == "__main__":
    main()
