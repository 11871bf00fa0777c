"""Batches: all pairs of a folder against one pair, and small registrations on 1 and 2 workers."""

import json
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path

import numpy as np

import jobs
from descriptors import DIMENSIONS
from processes import BUILD, THREADS, Report, median_of, run_pointcell
from tables import milliseconds, print_section, print_table, verdict
from turns import Runs, serve, take_turns, warm_up

FOLDER = BUILD / "bench/batches"
RESULTS = FOLDER / "results"

SETS = 50
ROWS = 4000
PAIRS = SETS * (SETS - 1) // 2
SINGLE_PAIR_CALLS = 100
LEAST_SHARE = 0.9
MATCH_OPTIONS = ["--norm", "l2", "--ratio", "0.8", "--cross-check"]

REGISTRATIONS = 200
POINTS = 5000
LEAST_SPEEDUP = 1.8


def run_batch(*arguments: object) -> Report:
    """Times the whole process, from an empty folder of results."""
    shutil.rmtree(RESULTS, ignore_errors=True)
    start = time.perf_counter()
    report = run_pointcell("batch", *arguments, "-o", RESULTS, "--devices", "cpu")
    seconds = time.perf_counter() - start
    lines = (RESULTS / "results.jsonl").read_text().splitlines()
    return {"seconds": seconds, "failed": report["failed"], "records": list(map(json.loads, lines))}


def write_sets(kind: type[np.generic]) -> Path:
    """Half of each set are noisy views of rows that other sets see too."""
    folder = FOLDER / np.dtype(kind).name
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(1)
    scene = random.integers(256, size=(ROWS, DIMENSIONS))
    for number in range(SETS):
        rows = random.integers(256, size=scene.shape)
        seen = random.choice(ROWS, ROWS // 2, replace=False)
        rows[: len(seen)] = scene[seen] + random.integers(-20, 21, (len(seen), DIMENSIONS))
        np.save(folder / f"{number:02}.npy", random.permutation(rows.clip(0, 255)).astype(kind))
    return folder


def agrees_with_match(record: Report) -> bool:
    alone = FOLDER / "alone.npy"
    run_pointcell("match", record["set1"], record["set2"], *MATCH_OPTIONS, "-o", alone)
    is_same = alone.read_bytes() == (RESULTS / record["matches_file"]).read_bytes()
    return bool(is_same and record["matches"] > ROWS // 8)


def race_pairs(folder: Path, repeats: int) -> Runs:
    one_pair = FOLDER / "one_pair"
    jobs.save(one_pair, jobs.Sets(np.load(folder / "00.npy"), np.load(folder / "01.npy")))
    command = [BUILD / "bench/serve_vectors", THREADS, "cross-check", "l2", 1, one_pair]
    with serve(command, {}) as match:

        def single_pair() -> Report:
            return {"seconds": median_of((match() for _ in range(SINGLE_PAIR_CALLS)), "seconds")}

        warm_up({"single": single_pair})
        batch = partial(run_batch, folder, *MATCH_OPTIONS, "--workers", THREADS)
        return take_turns({"single": single_pair, "batch": batch}, repeats)


def pairs_row(kind: type[np.generic], repeats: int) -> tuple[list[str], bool]:
    runs = race_pairs(write_sets(kind), repeats)
    records = runs["batch"][-1]["records"]
    is_right = len(records) == PAIRS and all(map(agrees_with_match, records[::100]))
    single, whole = (median_of(runs[name], "seconds") for name in ("single", "batch"))
    share = single * PAIRS / whole
    figures = [milliseconds(single), milliseconds(whole / PAIRS), f"{whole:.1f}", f"{share:.0%}"]
    target = verdict(f"{LEAST_SHARE:.0%}", share >= LEAST_SHARE)
    return [np.dtype(kind).name, *figures, target, "right" if is_right else "**wrong**"], is_right


def write_registrations() -> Path:
    """Each scan of a simulated drive, thinned, is laid on the one before."""
    folder = FOLDER / "scans"
    if not (folder / "jobs.txt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([BUILD / "bench/drive", folder, str(REGISTRATIONS + 1), "0"], check=True)
        random = np.random.default_rng(1)
        for frame in range(REGISTRATIONS + 1):
            path = folder / f"{frame}.npy"
            np.save(path, random.choice(np.load(path), POINTS, replace=False))
        lines = [f"register {frame + 1}.npy {frame}.npy\n" for frame in range(REGISTRATIONS)]
        (folder / "jobs.txt").write_text("".join(lines))
    return folder / "jobs.txt"


def registrations_row(repeats: int) -> tuple[list[str], bool]:
    batch = partial(run_batch, write_registrations(), "--workers")
    runs = take_turns({"one": partial(batch, 1), "two": partial(batch, 2)}, repeats)
    reports = runs["one"] + runs["two"]
    poses = [[record.get("transform") for record in report["records"]] for report in reports]
    is_right = all(each == poses[0] for each in poses) and not reports[0]["failed"]
    one, two = (median_of(runs[name], "seconds") for name in ("one", "two"))
    target = verdict(f"{LEAST_SPEEDUP}x", one / two >= LEAST_SPEEDUP)
    answers = "the same bits" if is_right else "**wrong**"
    return [f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}x", target, answers], is_right


def report(repeats: int) -> bool:
    print_section(
        "Batches",
        f"All {PAIRS} pairs of {SETS} sets of {ROWS} descriptors of {DIMENSIONS} numbers, with a "
        f"ratio test and a cross-check, on {THREADS} threads. The batch is the whole process, with "
        "its files; the single pair is a warm call on arrays in memory. Then "
        f"{REGISTRATIONS} registrations of {POINTS} points each, with default options, as a whole "
        f"process. Medians of {repeats} interleaved runs.",
    )
    pairs = [pairs_row(kind, repeats) for kind in (np.uint8, np.float32)]
    header = ["Type", "Single pair, ms", "In the batch, ms", "Batch, s", "Rate", "Target"]
    print_table([*header, "Answers"], [row for row, _ in pairs])
    row, is_right = registrations_row(3 * repeats)
    print_table(["One worker, s", "Two workers, s", "Speed-up", "Target", "Answers"], [row])
    return is_right and all(is_right for _, is_right in pairs)
