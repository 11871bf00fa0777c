"""Prints pointcell's benchmarks as Markdown, each figure beside its target.

Real scans and descriptors come from the folder $POINTCELL_DATA, by default ../shared/data.
The exit status is 1 if an answer was wrong. A missed speed target only shows in its table.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial

import accuracy
import batches
import cluster
import color
import cv_style
import dispatch
import global_start
import matching
import mixed
import odometry
import photogeometric
import reading
import residual
import scaling
import search
import survey
import versus
from pairs import DATA
from processes import THREADS, describe_cpu, prepare
from race import Selection

NEED_DATA = {"versus", "accuracy", "global", "color", "photogeometric"}
ROWS = {"search": search.ROWS, "match": (*matching.ROWS, *matching.MEMORY_ROWS)}


def sections_for(selection: Selection) -> dict[str, tuple[Callable[[int], bool], int]]:
    """Each takes a number of repeats, and returns whether the answers were right."""
    return {
        "versus": (versus.report, 11),
        "global": (global_start.report, 20),
        "color": (color.report, 7),
        "photogeometric": (photogeometric.report, 7),
        "odometry": (odometry.report, 5),
        "search": (partial(search.report, selection), 7),
        "match": (partial(matching.report, selection), 7),
        "cv": (cv_style.report, 21),
        "residual": (residual.report, 21),
        "reading": (reading.report, 7),
        "survey": (survey.report, 3),
        "batches": (batches.report, 3),
        "dispatch": (dispatch.report, 7),
        "scaling": (scaling.report, 3),
        "mixed": (mixed.report, 3),
        "cluster": (cluster.report, 3),
        "accuracy": (accuracy.report, 5),
    }


def sections_with(pattern: str) -> list[str]:
    return [section for section, rows in ROWS.items() if Selection([pattern]).among(rows)]


def parse_arguments() -> argparse.Namespace:
    sections = sections_for(Selection())
    row_names = ", ".join(row.name for rows in ROWS.values() for row in rows)
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(sections)} (default: all)"
    )
    parser.add_argument(
        "--repeats", type=int, metavar="N", help="runs behind each median (default: 3 to 20)"
    )
    parser.add_argument(
        "--rows",
        nargs="+",
        default=[],
        metavar="ROW",
        help=f"only these rows of search and match, with * for any text: {row_names}",
    )
    parser.add_argument(
        "--alone", action="store_true", help="in search and match, time pointcell without peers"
    )
    arguments = parser.parse_args()
    for section in arguments.sections:
        if section not in sections:
            parser.error(f"there is no section {section}")
    for pattern in arguments.rows:
        if not sections_with(pattern):
            parser.error(f"there is no row {pattern}")
    if arguments.repeats is not None and arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    prepare("pointcell")
    cpu = describe_cpu()
    print(f"{cpu['name']}, {cpu['isa']}, using {THREADS} of {cpu['threads']} threads.\n")

    sections = sections_for(Selection(arguments.rows, arguments.alone))
    with_rows = [section for pattern in arguments.rows for section in sections_with(pattern)]
    all_right = True
    for section in dict.fromkeys(arguments.sections + with_rows) or sections:
        if section in NEED_DATA and not DATA.is_dir():
            print(f"skipped: {section}, since POINTCELL_DATA names no folder\n")
            continue
        report, default_repeats = sections[section]
        all_right &= report(arguments.repeats or default_repeats)
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
