"""Writes small valid files for the fuzzers to start from.

Usage: seeds.py PROGRAM FOLDER

Each parser gets FOLDER/PARSER/corpus. Files in $POINTCELL_DATA/formats are added, thinned if large.
"""

import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

MOST_BYTES = 4096
PARSER_OF = {".ply": "ply", ".pcd": "pcd", ".las": "las", ".npy": "npy", ".obj": "obj"}
PARSER_OF |= dict.fromkeys([".xyz", ".csv", ".txt", ".pts"], "text")

CLOUD = """x,y,z,nx,ny,nz,red,green,blue,intensity,gps_time
1.5,2,3,0,0,1,255,0,9,7,1e8
4,5.25,-6,0,1,0,1,2,3,900,2e8
"""
SPREADSHEET = 'Site\r\n\r\n"Name";"X (m)";Y;Z\r\na;1,5;2,5;3\r\n;;;\r\nb;4;5;6e1\r\n'
MESH = "# a\no b\nv 1 2 3 1 0 0\nv 4 5 6 0 1 0\nv 7 8 9 0 0 1\nvn 0 0 1\nf 1//1 2//1 -1//-1\n"
MATRIX = "# motion\n0 -1 0 10.5\n1 0 0 -2\n0 0 1 0\n0 0 0 1\n"
JOBS = """# three jobs
register a.ply 'b c.ply' --init i.txt --free x,y,yaw --residual r --set w=1 -o "d\\".las"
pointcell match a.npy b.npy --norm=l2 -k 2 --ratio 0.8 --devices cpu,opencl # note
knn -k3 --radius 1e-2 --indices i\\ j.npy -- /a.npy b.npy
"""


def floats(*values: float) -> bytes:
    return struct.pack(f"<{len(values)}f", *values)


def depth_png() -> bytes:
    def chunk(content: bytes) -> bytes:
        length, check = len(content) - 4, zlib.crc32(content)
        return struct.pack(">I", length) + content + struct.pack(">I", check)

    header = b"IHDR" + struct.pack(">IIBBBBB", 2, 2, 16, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(2 * b"\0\1\2\3\4")
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")


def compressed_pcd() -> bytes:
    header = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 2\nHEIGHT 1\nDATA binary_compressed\n"
    values = floats(1, 2, 3, 4, 5, 6)
    literal_run = bytes([len(values) - 1]) + values
    return header.encode() + struct.pack("<II", len(literal_run), len(values)) + literal_run


def own_seeds() -> dict[str, list[bytes]]:
    texts = [CLOUD, SPREADSHEET, "2\n1 2 3 -5 0 0 0\n4 5 6 9 1 1 1\n"]
    settings = [MATRIX, "fx;fy;cx;cy\n525;525;319,5;239,5\n", "5,0,3\n0,5,2\n0,0,1\n5000\n"]
    return {
        "text": [text.encode() for text in texts] + [SPREADSHEET.encode("utf-16")],
        "settings": [text.encode() for text in settings],
        "jobs": [JOBS.encode()],
        "obj": [MESH.encode()],
        "pcd": [compressed_pcd()],
        "png": [depth_png()],
        "raw": [floats(1, 2, 3, 1, 0, 0.5, 1, 1), 2 * (struct.pack("<i", 2) + floats(1, 2))],
        "residual": [path.read_bytes() for path in sorted(Path("examples").glob("*.residual"))],
    }


def main() -> None:
    program, folder = sys.argv[1], Path(sys.argv[2])

    def place(parser: str, name: str) -> Path:
        (folder / parser / "corpus").mkdir(parents=True, exist_ok=True)
        return folder / parser / "corpus" / name

    def convert(source: Path, name: str, *options: str) -> None:
        seed = place(PARSER_OF[Path(name).suffix], name)
        subprocess.run(
            [program, "convert", source, seed, "--quiet", *options], capture_output=True, check=True
        )

    for parser, seeds in own_seeds().items():
        for number, seed in enumerate(seeds):
            place(parser, f"own_{number}").write_bytes(seed)
    for extension in ("ply", "pcd", "las", "npy"):
        convert(place("text", "own_0"), f"own.{extension}")
    for extension in ("ply", "pcd"):
        convert(place("text", "own_0"), f"ascii.{extension}", "--ascii")

    for path in sorted(Path(os.environ["POINTCELL_DATA"], "formats").glob("*")):
        if path.suffix in PARSER_OF and path.stat().st_size <= MOST_BYTES:
            place(PARSER_OF[path.suffix], path.name).write_bytes(path.read_bytes())
        elif path.suffix in (".las", ".pcd", ".npy"):
            convert(path, path.name, "--voxel", "2000")


if __name__ == "__main__":
    main()
