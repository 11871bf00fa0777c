"""What the ranks of a cluster send, hold and repeat. All of them run on this machine."""

import json
from pathlib import Path

import numpy as np

from processes import BUILD, Report, median_of, run_json, run_pointcell, run_with_peak
from tables import print_section, print_table, verdict

FOLDER = BUILD / "bench/cluster"
ONE_THREAD = ("--devices", "cpu", "--workers", 1)
EVERY_POINT = ("--voxel", 0, "--max-distance", 1)
SPREAD_CODELETS = {"pcell_step", "pcell_normals"}

RANKS_FOR_POINTS = {100_000: (2, 3, 8, 64), 1_000_000: (3, 8)}
BASE_SHAPES = ((1_000_000, 128), (20_000_000, 3))
QUERIES = 1000
K = 10
MOST_SHARE = 0.45
ROWS_AT_ONCE = 50_000


def run_ranks(ranks: int, *arguments: object) -> Report:
    launch = ("scripts/local-mpirun", "--quiet", "-n", ranks, BUILD / "pointcell-mpi")
    return run_json(*launch, *arguments, *ONE_THREAD, "--json", "--quiet")


def of_ranks(report: Report, key: str) -> list[int]:
    return [rank[key] for rank in report["ranks"]]


def save_hills(points: int) -> list[Path]:
    """Two samples of hills 100 m across, half a metre apart."""
    paths = [FOLDER / f"{name}-{points}.npy" for name in ("source", "target")]
    for seed, path in enumerate(paths):
        x, y = np.random.default_rng(seed).uniform(0, 100, (2, points))
        np.save(path, np.column_stack([x + seed / 2, y, np.sin(x) * np.cos(0.7 * y)]).astype("f4"))
    return paths


def traffic_row(points: int, ranks: int, clouds: list[Path]) -> list[str]:
    """An iteration's traffic is what a run of two adds to a run of one."""
    command = ("register", *clouds, *EVERY_POINT, "--max-iterations")
    one, two = (run_ranks(ranks, *command, iterations) for iterations in (1, 2))
    exchanges, messages, sent = (
        np.subtract(of_ranks(two, key), of_ranks(one, key))
        for key in ("exchanges", "messages_sent", "bytes_sent")
    )
    once = max(of_ranks(one, "bytes_sent") - sent)
    counts = [points, ranks, exchanges[0], sum(messages), sum(sent), max(messages), max(sent)]
    is_right = two["transform"] == run_pointcell(*command, 2)["transform"]
    return [f"{count:,}" for count in counts] + [f"{once / 1e6:.1f}" if is_right else "**wrong**"]


def report_traffic() -> bool:
    print_section(
        "Cluster: traffic",
        "What one iteration of GICP on every point sends, from all ranks and from the busiest. "
        "The last column is what the busiest sends outside the iterations: mostly normals.",
    )
    rows = []
    for points, sizes in RANKS_FOR_POINTS.items():
        clouds = save_hills(points)
        rows += [traffic_row(points, ranks, clouds) for ranks in sizes]
    header = ["Points", "Ranks", "Exchanges", "Messages", "Bytes"]
    print_table([*header, "Busiest: messages", "Busiest: bytes", "Once, MB"], rows)
    return all(row[-1] != "**wrong**" for row in rows)


def save_vectors(rows: int, dimensions: int) -> Path:
    """A little at a time, since a child's peak memory starts at its parent's."""
    path = FOLDER / f"vectors-{rows}-{dimensions}.npy"
    random = np.random.default_rng(rows)
    header = {"descr": "<f4", "fortran_order": False, "shape": (rows, dimensions)}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for first in range(0, rows, ROWS_AT_ONCE):
            shape = (min(ROWS_AT_ONCE, rows - first), dimensions)
            file.write(random.random(shape, np.float32).tobytes())
    return path


def peak_bytes_alone(*arguments: object) -> int:
    return run_with_peak(BUILD / "pointcell", *arguments, *ONE_THREAD)[1]


def memory_row(rows: int, dimensions: int) -> list[str]:
    base = save_vectors(rows, dimensions)
    alone, together = FOLDER / "alone.npy", FOLDER / "together.npy"
    command = ("knn", base, save_vectors(QUERIES, dimensions), "-k", K, "--indices")
    whole = peak_bytes_alone(*command, alone)
    run = run_ranks(3, *command, together)
    base.unlink()
    largest = max(of_ranks(run, "peak_memory_bytes"))
    target = verdict(f"at most {MOST_SHARE:.0%}", largest <= MOST_SHARE * whole)
    return [
        f"{rows:,} x {dimensions}",
        f"{max(of_ranks(run, 'bytes_sent')):,}",
        f"{whole / 1e6:.0f}",
        f"{largest / 1e6:.0f}",
        f"{largest / whole:.0%}",
        target if alone.read_bytes() == together.read_bytes() else "**wrong**",
    ]


def report_memory() -> bool:
    print_section(
        "Cluster: memory",
        f"The {K} nearest of {QUERIES:,} queries in a base of floats, on 3 ranks. Memory is a "
        "whole process's peak.",
    )
    rows = [memory_row(*shape) for shape in BASE_SHAPES]
    header = ["Base", "Busiest: bytes sent", "One process, MB", "Largest rank, MB"]
    print_table([*header, "Share", "Target"], rows)
    return all(row[-1] != "**wrong**" for row in rows)


def measure_spread(clouds: list[Path], options: tuple[object, ...]) -> Report:
    trace = FOLDER / "trace.json"
    run = run_pointcell("register", *clouds, *options, *ONE_THREAD, "--trace", trace)
    tasks = json.loads(trace.read_text())["traceEvents"]
    spread = sum(task["dur"] for task in tasks if task["name"] in SPREAD_CODELETS) / 1e6
    seconds = run["seconds"]["compute"]
    return {"iterations": run["iterations"], "seconds": seconds, "share": spread / seconds}


def report_spread(repeats: int) -> None:
    points = max(RANKS_FOR_POINTS)
    print_section(
        "Cluster: the work that is spread",
        f"The share of one thread's time that goes to normals and steps, for clouds of {points:,} "
        f"points. Every rank repeats the rest. Medians of {repeats}.",
    )
    clouds = save_hills(points)
    rows = []
    for label, options in {
        "Defaults": (),
        "GICP, every point": EVERY_POINT,
        "Point to point, every point": (*EVERY_POINT, "--method", "point"),
    }.items():
        runs = [measure_spread(clouds, options) for _ in range(repeats)]
        figures = [f"{median_of(runs, 'seconds'):.2f}", f"{median_of(runs, 'share'):.0%}"]
        rows.append([label, str(runs[0]["iterations"]), *figures])
    print_table(["Run", "Iterations", "Computing, s", "Spread"], rows)


def report(repeats: int) -> bool:
    if not (BUILD / "pointcell-mpi").exists():
        print("skipped: cluster, since this build has no MPI\n")
        return True
    FOLDER.mkdir(parents=True, exist_ok=True)
    all_right = report_memory() & report_traffic()
    report_spread(repeats)
    return all_right
