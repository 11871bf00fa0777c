"""Compiled residuals: a cost function against Ceres, and an objective against the built-in one."""

from processes import BUILD, THREADS, Report, prepare, run_json
from tables import milliseconds, print_section, print_table, verdict

ENGINES = ("compiler", "interpreter")

# The arrays of the first fit in a core's cache, and those of the second do not.
IN_CACHE = 1_000
BEYOND_CACHE = 200_000

# Each way to call a cost function, and the lead that it should have when compiled.
WAYS = {
    "single": ("One at a time", 1.2),
    "planes": ("Batch, in planes", 8),
    "rows": ("Batch, in rows", 8),
}
ROUNDING = 1e-11

WORKS = {"whole": "Registration, with defaults", "iteration": "Iteration, on every point"}
MOST_TIME_RATIO = 1.15
MOST_POSE_GAP = 1e-6


def nanoseconds(race: Report) -> str:
    return f"{race['seconds'] * 1e9:.1f}"


def lead(run: Report, contestant: str) -> float:
    return float(run["ceres"]["seconds"] / run[contestant]["seconds"])


def largest_disagreement(runs: list[Report], contestants: list[str]) -> float:
    return max(float(run[name]["disagreement"]) for run in runs for name in contestants)


def cost_row(engine: str, way: str, small: Report, large: Report) -> list[str]:
    label, wanted = WAYS[way]
    name = f"{engine}, {way}"
    target = verdict(f"{wanted}x", lead(small, name) >= wanted) if engine == "compiler" else ""
    if largest_disagreement([small, large], [name]) > ROUNDING:
        target = "**wrong**"
    in_cache = [nanoseconds(small[name]), f"{lead(small, name):.2f}x", target]
    return [label, engine, *in_cache, nanoseconds(large[name]), f"{lead(large, name):.2f}x"]


def report_cost(repeats: int) -> bool:
    prepare("ceres")
    command = (BUILD / "bench/cost", "examples/snavely.residual", BUILD / "peers/ceres.so")
    small, large = (run_json(*command, count, repeats) for count in (IN_CACHE, BEYOND_CACHE))
    gap = largest_disagreement(
        [small, large], [f"{engine}, {way}" for engine in ENGINES for way in WAYS]
    )
    print_section(
        "A cost function against Ceres",
        "Snavely's reprojection error with its Jacobian, in double on one thread, against the "
        f"`AutoDiffCostFunction` of Ceres {small['version']} with `-O3 -march=native -DNDEBUG`. "
        f"Times are for each of {IN_CACHE:,} evaluations, which stay in the cache, and of "
        f"{BEYOND_CACHE:,}. Values differ from Ceres' by {gap:.0e} at most. Medians of {repeats} "
        "turns.",
    )
    header = ["Call", "Engine", f"{IN_CACHE:,}, ns", "Lead", "Target", f"{BEYOND_CACHE:,}, ns"]
    ceres = ["Ceres", "", nanoseconds(small["ceres"]), "", "", nanoseconds(large["ceres"]), ""]
    rows = [cost_row(engine, way, small, large) for engine in ENGINES for way in WAYS]
    print_table([*header, "Lead"], [ceres, *rows])
    return gap <= ROUNDING


def objective_row(engine: str, work: str, run: Report) -> list[str]:
    written, built_in = run[engine][work], run["built in"][work]
    ratio = written / built_in
    target = verdict(f"at most {MOST_TIME_RATIO}x", ratio <= MOST_TIME_RATIO)
    if engine != "compiler":
        target = ""
    if run[engine]["disagreement"] > MOST_POSE_GAP:
        target = "**wrong**"
    times = [milliseconds(written), milliseconds(built_in)]
    return [WORKS[work], engine, *times, f"{ratio:.2f}x", target]


def report_objective(repeats: int) -> bool:
    run = run_json(BUILD / "bench/objective", THREADS, repeats)
    gap = largest_disagreement([run], list(ENGINES))
    print_section(
        "A written objective against the built-in one",
        f"`residual dot(p - q, nq)` against `--method plane`, warm, on {THREADS} threads and two "
        f"simulated scans of {run['points']:,} points. The poses differ by {gap:.1g} of the "
        f"scan's range. Medians of {repeats} turns.",
    )
    header = ["Work", "Engine", "Written, ms", "Built in, ms", "Ratio", "Target"]
    print_table(header, [objective_row(engine, work, run) for engine in ENGINES for work in WORKS])
    return gap <= MOST_POSE_GAP


def report(repeats: int) -> bool:
    verdicts = [report_cost(repeats), report_objective(repeats)]
    return all(verdicts)
