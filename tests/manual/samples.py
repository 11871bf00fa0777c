"""Makes the files that the manual's commands name."""

import shutil
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pointcell

WIDTH, HEIGHT = 160, 120


def terrain(seed: int) -> NDArray[np.float64]:
    x, y = np.random.default_rng(seed).uniform(-10, 10, (2, 5000))
    return np.column_stack([x + seed / 20, y, np.sin(x) * np.cos(0.7 * y) + x * y / 50])


def write_grey_png(path: Path, pixels: NDArray[Any]) -> None:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8 * pixels.itemsize, 0, 0, 0, 0)
    lines = zlib.compress(b"".join(b"\0" + line.tobytes() for line in pixels))
    chunks = map(chunk, [b"IHDR" + header, b"IDAT" + lines, b"IEND"])
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))


def write_frames(folder: Path) -> None:
    v, u = np.mgrid[:HEIGHT, :WIDTH]
    depth = (2000 + 300 * np.sin(u / 15) * np.cos(v / 11)).astype(">u2")
    shade = (128 + 100 * np.sin(u / 5) * np.sin(v / 7)).astype("u1")
    for name in ("source", "target"):
        write_grey_png(folder / f"{name}.png", depth)
        write_grey_png(folder / f"{name}_rgb.png", shade)
    (folder / "camera.txt").write_text(f"150 150 {WIDTH / 2} {HEIGHT / 2} 1000\n")


def write_clouds(folder: Path) -> None:
    for name in ("source.ply", "source.las", "new.las", "scan.las"):
        pointcell.write(folder / name, terrain(1))
    for name in ("target.ply", "old.las"):
        pointcell.write(folder / name, terrain(2))
    scans = folder / "sequences/00/velodyne"
    scans.mkdir(parents=True)
    for seed in range(3):
        np.column_stack([terrain(seed), np.zeros(5000)]).astype("f4").tofile(scans / f"{seed}.bin")
    (folder / "jobs.txt").write_text("register source.ply target.ply\n")


def write_descriptors(folder: Path) -> None:
    rows = np.random.default_rng(1).integers(256, size=(50, 128), dtype="u1")
    (folder / "descriptors").mkdir()
    for name in ("left", "right", "base", "queries", "descriptors/a", "descriptors/b"):
        np.save(folder / f"{name}.npy", rows)
    for name, kind in (("base.bvecs", "u1"), ("query.fvecs", "f4")):
        length = struct.pack("<i", rows.shape[1])
        (folder / name).write_bytes(b"".join(length + row.tobytes() for row in rows.astype(kind)))


def write_all(folder: Path, source: Path) -> None:
    write_frames(folder)
    write_clouds(folder)
    write_descriptors(folder)
    for link in ("build", "examples"):
        (folder / link).symlink_to(source / link)
    for example in source.glob("examples/*.c"):
        shutil.copy(example, folder)
    shutil.copy(source / "examples/cv_match.c", folder / "program.c")
