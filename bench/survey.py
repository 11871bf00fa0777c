"""Two LAS surveys, from the files to the moved file, at two sizes."""

import filecmp
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from processes import BUILD, THREADS, Report, median_of, prepare, run_pointcell, run_with_peak
from survey_site import DENSITY, OVERLAP, largest_error
from tables import print_section, print_table, verdict

FOLDER = BUILD / "bench/surveys"
SMALL = 2_000_000
LARGE = 20_000_000
MOST_TIME_GROWTH = 12
MOST_BYTES = 4e9
MOST_ERROR = 0.01  # Metres.


def survey_file(points: int, role: str) -> Path:
    """Each takes a while to simulate, so it is kept."""
    path = FOLDER / f"{role}_{points}.las"
    if not path.exists():
        prepare("laspy")
        FOLDER.mkdir(parents=True, exist_ok=True)
        unfinished = FOLDER / "unfinished.las"
        command = [sys.executable, "-B", "bench/simulate_survey.py", str(unfinished), str(points)]
        environment = {**os.environ, "PYTHONPATH": str(BUILD / "peers/laspy")}
        subprocess.run([*command, role], env=environment, check=True)
        unfinished.rename(path)
    return path


def register(points: int) -> Report:
    files = [survey_file(points, role) for role in ("source", "target")]
    options = ["--free", "x,y,z,yaw", "--workers", THREADS, "--json", "--quiet"]
    outputs = ["-o", FOLDER / "moved.las", "--transform", FOLDER / "transform.txt"]
    output, peak = run_with_peak(BUILD / "pointcell", "register", *files, *options, *outputs)
    report: Report = json.loads(output)
    error = largest_error(np.array(report["transform"]), points)
    return {**report["seconds"], "status": report["status"], "error": error, "peak_bytes": peak}


def convert_repeats_the_output(points: int) -> bool:
    again = FOLDER / "converted.las"
    source = survey_file(points, "source")
    run_pointcell("convert", source, again, "--apply", FOLDER / "transform.txt")
    is_same = filecmp.cmp(FOLDER / "moved.las", again, shallow=False)
    again.unlink()
    return is_same


def size_row(points: int, runs: list[Report]) -> list[str]:
    seconds = [f"{median_of(runs, key):.2f}" for key in ("read", "compute", "total")]
    peak = f"{median_of(runs, 'peak_bytes') / 1e6:.0f}"
    return [f"{points:,}", runs[0]["status"], *seconds, peak, f"{runs[0]['error'] * 1e3:.1f}"]


def target_rows(small: list[Report], large: list[Report], is_repeated: bool) -> list[list[str]]:
    growth = median_of(large, "total") / median_of(small, "total")
    peak, error = median_of(large, "peak_bytes"), large[0]["error"]
    growth_target = verdict(f"at most {MOST_TIME_GROWTH}x", growth <= MOST_TIME_GROWTH)
    return [
        ["Time, large over small", f"{growth:.1f}x", growth_target],
        ["Peak memory", f"{peak / 1e9:.2f} GB", verdict("under 4 GB", peak < MOST_BYTES)],
        ["Error", f"{error * 1e3:.1f} mm", verdict("1 cm", error <= MOST_ERROR)],
        ["`convert --apply`", "", verdict("the same bytes", is_repeated)],
    ]


def report(repeats: int) -> bool:
    print_section(
        "Surveys",
        f"`register --free x,y,z,yaw -o` on two simulated airborne surveys in LAS, with {DENSITY} "
        f"points on a square metre and {OVERLAP:.0%} overlap. The whole includes writing the moved "
        f"survey. The error is the largest at the source's corners. Medians of {repeats}.",
    )
    runs: dict[int, list[Report]] = {SMALL: [], LARGE: []}
    for _ in range(repeats):
        for points, reports in runs.items():
            reports.append(register(points))
    is_repeated = convert_repeats_the_output(LARGE)

    header = ["Points in each", "Status", "Read, s", "Compute, s", "Whole, s", "Peak, MB"]
    print_table([*header, "Error, mm"], [size_row(*size) for size in runs.items()])
    print_table(["Check", "Figure", "Target"], target_rows(runs[SMALL], runs[LARGE], is_repeated))
    return is_repeated and runs[LARGE][0]["error"] <= MOST_ERROR
