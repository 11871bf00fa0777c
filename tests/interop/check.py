"""Has pointcell move a cloud into every format, and other programs read the files.

Usage: check.py PROGRAM
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import readers
from readers import COLOR, NORMAL, POSITION, Fields, columns_of

POINTS = 5000
MAP_CORNER = (500_000.0, 5_400_000.0, 300.0)
ROTATION = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]])
SHIFT = np.array([1.25, -2.5, 0.125])

SHADING = (*POSITION, *NORMAL, *COLOR)
EVERYTHING = (*SHADING, "intensity", "gps_time", "classification", "echo_width")


@dataclass(frozen=True)
class Check:
    extension: str
    read: Callable[[Path], Fields]
    names: tuple[str, ...]  # The fields that this reader must find.
    options: tuple[str, ...] = ()
    rounding: float = 0  # What the format may do to a position.


CHECKS = [
    *(
        Check(extension, read, names, options)
        for extension, read, names in [
            ("ply", readers.with_plyfile, EVERYTHING),
            ("ply", readers.with_open3d, SHADING),
            ("ply", readers.with_open3d_tensor, EVERYTHING),
            ("pcd", readers.with_open3d, SHADING),
            ("pcd", readers.with_open3d_tensor, EVERYTHING),
        ]
        for options in [(), ("--ascii",)]
    ),
    Check("las", readers.with_laspy, EVERYTHING, rounding=0.0005),
    Check("laz", readers.with_laspy, EVERYTHING, rounding=0.0005),
    Check("npy", readers.with_numpy_load, EVERYTHING),
    Check("csv", readers.with_numpy_genfromtxt, EVERYTHING),
    Check("tsv", readers.with_numpy_genfromtxt, EVERYTHING),
    Check("txt", readers.with_numpy_loadtxt, EVERYTHING),
    Check("xyz", readers.with_numpy_loadtxt, EVERYTHING),
    Check("xyz", readers.with_open3d, POSITION),
    Check("pts", readers.with_open3d, (*POSITION, *COLOR)),
]


def make_clouds() -> dict[str, Fields]:
    random = np.random.default_rng(1)
    positions = random.uniform(0, 50, (POINTS, 3))
    normals = random.normal(size=(POINTS, 3))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    floats = columns_of(positions.astype(np.float32), POSITION)
    colors = columns_of(random.integers(0, 256, (POINTS, 3), np.uint8), COLOR)
    attributes: Fields = {
        **columns_of(normals.astype(np.float32), NORMAL),
        **colors,
        "intensity": random.integers(0, 65536, POINTS, np.uint16),
        "gps_time": random.uniform(3e8, 4e8, POINTS),
        "classification": random.integers(0, 32, POINTS, np.uint8),
        "echo_width": random.random(POINTS, np.float32),
    }
    return {
        "float positions": floats,
        "coloured floats": floats | colors,
        "float scan": floats | attributes,
        "survey": columns_of(positions + MAP_CORNER, POSITION) | attributes,
    }


def moved(cloud: Fields) -> Fields:
    result = dict(cloud)
    for names, shift in [(POSITION, SHIFT), (NORMAL, np.zeros(3))]:
        if names[0] in cloud:
            rows = np.column_stack([cloud[name] for name in names]) @ ROTATION.T + shift
            result |= columns_of(rows.astype(cloud[names[0]].dtype), names)
    return result


def differences(expected: Fields, found: Fields, check: Check) -> list[str]:
    faults = []
    for name in (name for name in check.names if name in expected):
        wanted = expected[name]
        if name not in found or found[name].shape != wanted.shape:
            faults.append(f"{name} is missing")
            continue
        # Our arithmetic and NumPy's may differ in the last places of what was moved.
        tolerance = 4 * np.spacing(np.abs(wanted).max()) if name in POSITION + NORMAL else 0
        tolerance += check.rounding if name in POSITION else 0
        error = np.abs(found[name].astype(wanted.dtype).astype(float) - wanted).max()
        if not error <= tolerance:
            faults.append(f"{name} is off by {error:g}")
    return faults


def run_check(program: str, folder: Path, expected: Fields, check: Check) -> tuple[bool, str]:
    output = folder / f"moved.{check.extension}"
    command = [program, "convert", str(folder / "source.npy"), str(output), *check.options]
    command += ["--apply", str(folder / "transform.txt")]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0 and "LASzip" in run.stderr:
        return True, "skipped, since this build has no LASzip"
    if run.returncode != 0:
        return False, run.stderr.strip()
    faults = differences(expected, check.read(output), check)
    return not faults, ", ".join(faults) or "the same"


def check_cloud(program: str, folder: Path, title: str, cloud: Fields) -> bool:
    source = np.empty(POINTS, [(name, values.dtype) for name, values in cloud.items()])
    for name, values in cloud.items():
        source[name] = values
    np.save(folder / "source.npy", source)

    all_pass = True
    for check in CHECKS:
        passes, verdict = run_check(program, folder, moved(cloud), check)
        written = " ".join([f".{check.extension}", *check.options])
        mark = "ok" if passes else "FAILED"
        print(f"{mark:7}{title} as {written}, read {check.read.__name__}: {verdict}")
        all_pass &= passes
    return all_pass


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savetxt(folder / "transform.txt", [*np.column_stack([ROTATION, SHIFT]), [0, 0, 0, 1]])
        results = [check_cloud(sys.argv[1], folder, *cloud) for cloud in make_clouds().items()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
