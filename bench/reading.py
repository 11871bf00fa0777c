"""Reading files, against Open3D and laspy."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from processes import BUILD, Report, median_of, prepare
from survey import FOLDER, LARGE, SMALL, survey_file
from tables import milliseconds, print_section, print_table, verdict
from turns import Runs, serve, take_turns, warm_up

POINTS = 2_000_000
ROUNDING = 1e-6  # Open3D's tensors may hold floats.

POSITION = [(axis, "<f4") for axis in "xyz"]
NORMAL = [(f"n{axis}", "<f4") for axis in "xyz"]
COLOR = [(channel, "u1") for channel in ("red", "green", "blue")]
INTENSITY = [("intensity", "u1")]
PLY_TYPES = {"<f4": "float", "u1": "uchar"}

Fields = list[tuple[str, str]]


def write_cloud(name: str, fields: Fields, encoding: str) -> Path:
    """The encoding is one of PLY's, or empty for text with no header but a PTS count."""
    random = np.random.default_rng(0)
    rows = np.empty(POINTS, fields)
    for field, _ in fields:
        rows[field] = random.uniform(0, 255, POINTS)
    path = FOLDER / name
    with path.open("wb") as file:
        if encoding:
            lines = ["ply", f"format {encoding} 1.0", f"element vertex {POINTS}"]
            lines += [f"property {PLY_TYPES[kind]} {field}" for field, kind in fields]
            file.write("\n".join([*lines, "end_header", ""]).encode())
        elif path.suffix == ".pts":
            file.write(f"{POINTS}\n".encode())
        if encoding.startswith("binary"):
            file.write(rows.tobytes())
        else:
            np.savetxt(file, rows, ["%d" if kind == "u1" else "%.6f" for _, kind in fields])
    return path


@dataclass(frozen=True)
class Row:
    label: str
    make: Callable[[], Path]
    peer: str
    lead: int


BINARY = "binary_little_endian"
ROWS = [
    Row("Binary PLY", partial(write_cloud, "plain.ply", POSITION, BINARY), "open3d", 2),
    Row(
        "Binary PLY, with normals and colours",
        partial(write_cloud, "rich.ply", POSITION + NORMAL + COLOR, BINARY),
        "open3d",
        2,
    ),
    Row("LAS", partial(survey_file, SMALL, "target"), "laspy", 2),
    Row("LAS, ten times as large", partial(survey_file, LARGE, "target"), "laspy", 2),
    Row("XYZ text", partial(write_cloud, "plain.xyz", POSITION, ""), "open3d", 5),
    Row(
        "PTS, with intensity and colours",
        partial(write_cloud, "colored.pts", POSITION + INTENSITY + COLOR, ""),
        "open3d",
        5,
    ),
    Row(
        "ASCII PLY, with colours",
        partial(write_cloud, "text.ply", POSITION + COLOR, "ascii"),
        "open3d",
        5,
    ),
]


def race(path: Path, peer: str, repeats: int) -> Runs:
    prepare(peer)
    settings = {"PYTHONPATH": str(BUILD / "peers" / peer), "OPENBLAS_NUM_THREADS": "1"}
    commands: dict[str, list[object]] = {"pointcell": [BUILD / "bench/serve_read", path]}
    for way in ["legacy", "tensor"] if peer == "open3d" else [peer]:
        commands[way] = [sys.executable, "-B", "bench/serve_readers.py", way, path]
    with ExitStack() as stack:
        readers = {way: stack.enter_context(serve(commands[way], settings)) for way in commands}
        warm_up(readers)
        return take_turns(readers, repeats)


def agree(ours: Report, theirs: Report) -> bool:
    is_close = np.allclose(ours["sums"], theirs["sums"], rtol=ROUNDING)
    return bool(ours["points"] == theirs["points"] and is_close)


def measure(row: Row, repeats: int) -> list[str]:
    path = row.make()
    runs = race(path, row.peer, repeats)
    own = runs.pop("pointcell")
    ours = median_of(own, "seconds")
    theirs = min(median_of(reports, "seconds") for reports in runs.values())
    target = verdict(f"{row.lead}x", theirs / ours >= row.lead)
    if not all(agree(own[0], reports[0]) for reports in runs.values()):
        target = "**wrong**"
    times = [milliseconds(ours), row.peer, milliseconds(theirs)]
    return [row.label, f"{path.stat().st_size / 1e6:.0f}", *times, f"{theirs / ours:.1f}x", target]


def report(repeats: int) -> bool:
    print_section(
        "Reading",
        f"From a file of {POINTS:,} points in the page cache to coordinates in memory, in warm "
        f"processes. Open3D's time is of the faster of its two readers. Medians of {repeats}.",
    )
    FOLDER.mkdir(parents=True, exist_ok=True)
    rows = [measure(row, repeats) for row in ROWS]
    print_table(["File", "MB", "pointcell, ms", "Peer", "Peer, ms", "Lead", "Target"], rows)
    return all(row[-1] != "**wrong**" for row in rows)
