"""Runs the programs that the benchmarks measure. Paths are relative to the checkout."""

import json
import statistics
import subprocess
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

THREADS = 2
BUILD = Path("build")

Report = dict[str, Any]


@cache
def prepare(part: str) -> None:
    if subprocess.run(["bench/prepare", part], check=False).returncode != 0:
        raise SystemExit(f"bench/run: could not prepare {part}")


def run_with_peak(*command: object) -> tuple[bytes, int]:
    """Its output and its peak memory in bytes. A child of ours would start with our own peak."""
    prepare("time")
    with NamedTemporaryFile() as kibibytes:
        words = ["time", "--quiet", "--format=%M", "--output", kibibytes.name, *map(str, command)]
        output = subprocess.run(words, stdout=subprocess.PIPE, check=False).stdout
        return output, 1024 * int(kibibytes.read())


def run_json(*command: object, environment: Mapping[str, str] | None = None) -> Report:
    """Runs a command that prints JSON. A report counts even if its run did not converge."""
    words = [str(word) for word in command]
    process = subprocess.run(words, stdout=subprocess.PIPE, env=environment, check=False)
    if process.returncode != 0 and not process.stdout.rstrip().endswith(b"}"):
        raise SystemExit(f"bench/run: {' '.join(words)} failed")
    report: Report = json.loads(process.stdout)
    return report


def run_pointcell(*arguments: object, environment: Mapping[str, str] | None = None) -> Report:
    return run_json(BUILD / "pointcell", *arguments, "--json", "--quiet", environment=environment)


def describe_cpu() -> Report:
    cpu: Report = run_pointcell("devices")["devices"][0]
    return cpu


def median_of(reports: Iterable[Report], key: str) -> float:
    return statistics.median(float(report[key]) for report in reports)
