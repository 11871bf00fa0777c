"""Other programs' readers. Each gives a file's fields under the names that PLY uses."""

from pathlib import Path
from typing import Any

import laspy  # type: ignore[import-not-found]
import numpy as np
import open3d as o3d  # type: ignore[import-not-found]
import plyfile  # type: ignore[import-not-found]
from numpy.typing import NDArray

Fields = dict[str, NDArray[Any]]

POSITION = ("x", "y", "z")
NORMAL = ("nx", "ny", "nz")
COLOR = ("red", "green", "blue")

o3d.utility.set_verbosity_level(o3d.utility.VerbosityLevel.Error)


def columns_of(rows: NDArray[Any], names: tuple[str, ...]) -> Fields:
    return dict(zip(names, rows.T, strict=True))


def fields_of(records: NDArray[Any]) -> Fields:
    if records.dtype.names is None:
        return columns_of(records, POSITION)
    return {name: records[name] for name in records.dtype.names}


def with_plyfile(path: Path) -> Fields:
    return fields_of(plyfile.PlyData.read(path)["vertex"].data)


def with_numpy_load(path: Path) -> Fields:
    return fields_of(np.load(path))


def with_numpy_genfromtxt(path: Path) -> Fields:
    delimiter = "," if path.suffix == ".csv" else "\t"
    return fields_of(np.genfromtxt(path, names=True, delimiter=delimiter))


def with_numpy_loadtxt(path: Path) -> Fields:
    first_line = path.read_text().partition("\n")[0]
    names = tuple(first_line.split()[1:]) if first_line.startswith("#") else POSITION
    return columns_of(np.loadtxt(path), names)


def with_open3d(path: Path) -> Fields:
    cloud = o3d.io.read_point_cloud(str(path))
    fields = columns_of(np.asarray(cloud.points), POSITION)
    if cloud.has_normals():
        fields |= columns_of(np.asarray(cloud.normals), NORMAL)
    if cloud.has_colors():
        fields |= columns_of(np.rint(255 * np.asarray(cloud.colors)), COLOR)
    return fields


def with_open3d_tensor(path: Path) -> Fields:
    triples = {"positions": POSITION, "normals": NORMAL, "colors": COLOR}
    fields: Fields = {}
    for name, tensor in o3d.t.io.read_point_cloud(str(path)).point.items():
        fields |= columns_of(tensor.numpy().copy(), triples.get(name, (name,)))
    return fields


def with_laspy(path: Path) -> Fields:
    las = laspy.read(path)
    names = (*POSITION, *las.point_format.dimension_names)
    fields = {name: np.asarray(las[name]) for name in names}
    if "NormalX" in fields:
        fields |= {name: fields[f"Normal{name[1].upper()}"] for name in NORMAL}
    # LAS spreads a colour over 16 bits.
    return fields | {name: fields[name] >> 8 for name in COLOR if name in fields}
