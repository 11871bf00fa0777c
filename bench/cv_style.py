"""The cv-style functions against OpenCV's own."""

from processes import BUILD, THREADS, Report, prepare, run_json
from tables import milliseconds, print_section, print_table, verdict

MANY = 1_000_000
FEW = 10
MOST_EXTRA_SECONDS = 1e-6

CV_32FC3 = 21
OTHER_TYPES = {"32FC2": 13, "64FC3": 22, "8UC3": 16}
BYTES = OTHER_TYPES["8UC3"]

# Each call's label, and the lead that it should have on float points.
CALLS = {
    "uniform": ("`cvRandArr`, uniform", 3),
    "normal": ("`cvRandArr`, normal", 1),
    "transform": ("`cvTransform`", 1),
    "perspective": ("`cvPerspectiveTransform`", 1),
    "sum": ("`cvSum`", 1),
    "avg": ("`cvAvg`", 1),
    "norm": ("`cvNorm`, L2", 1),
    "covariance": ("`cvCalcCovarMatrix`", 3),
}


def is_right(call: str, element_type: int, race: Report) -> bool:
    if call in ("uniform", "normal"):
        return bool(race["disagreement"] == 0)
    # OpenCV transforms bytes in fixed point, and so can be off by one.
    return bool(race["disagreement"] < (0.01 if element_type == BYTES else 1e-6))


def lead(race: Report) -> float:
    return float(race["opencv"] / race["pointcell"])


def row_for(call: str, runs: dict[tuple[int, int], Report]) -> list[str]:
    label, wanted = CALLS[call]
    many, few = runs[MANY, CV_32FC3][call], runs[FEW, CV_32FC3][call]
    extra = few["pointcell"] - few["opencv"]
    others = [runs[MANY, element_type].get(call) for element_type in OTHER_TYPES.values()]
    return [
        label,
        milliseconds(many["pointcell"]),
        milliseconds(many["opencv"]),
        f"{lead(many):.1f}x",
        verdict(f"{wanted}x", lead(many) >= wanted),
        *(f"{lead(race):.1f}x" if race else "" for race in others),
        f"{extra * 1e6:.2f}",
        verdict(f"under {MOST_EXTRA_SECONDS * 1e6:g}", extra < MOST_EXTRA_SECONDS),
    ]


def report(repeats: int) -> bool:
    prepare("opencv-c")
    print_section(
        "The cv-style functions",
        f"Against Debian's OpenCV in the same process, warm, on {MANY:,} points of `CV_32FC3`, "
        f"and then the lead on other types. The last figure is the added cost on {FEW} points. "
        f"Medians of {repeats} turns.",
    )
    cases = [(FEW, CV_32FC3), (MANY, CV_32FC3), *((MANY, kind) for kind in OTHER_TYPES.values())]
    runs = {case: run_json(BUILD / "bench/cv", *case, THREADS, repeats) for case in cases}
    header = ["Call", "pointcell, ms", "OpenCV, ms", "Lead", "Target", *OTHER_TYPES]
    print_table([*header, "Added, µs", "Target"], [row_for(call, runs) for call in CALLS])

    wrong = [
        f"{call} on {count} points of type {element_type}"
        for (count, element_type), races in runs.items()
        for call, race in races.items()
        if not is_right(call, element_type, race)
    ]
    for case in wrong:
        print(f"**Wrong answer:** {case}\n")
    return not wrong
