"""Checks the manual against an installed pointcell: its links, its options and every snippet.

Usage: proofread.py SOURCE_FOLDER
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import samples

SOURCE = Path(sys.argv[1]).resolve()
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]

# A shell snippet that needs root, a cluster, another product or minutes is only parsed.
NOT_RUN = re.compile(
    r"\b(sudo|srun|colmap matches_importer|micromamba|pip|export|scripts/\w+)\b|_for_opencv"
)

# Commands that a page says are elsewhere.
SHELL_PRELUDE = f"""set -e
mpirun() {{ '{SOURCE}/scripts/local-mpirun' "$@"; }}
"""


class Snippet(NamedTuple):
    page: Path
    line: int
    language: str
    text: str


def snippets(page: Path) -> Iterator[Snippet]:
    text = page.read_text()
    for found in re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        yield Snippet(page, text.count("\n", 0, found.start()) + 1, found[1], found[2])


def complaint_of(command: list[str], text: str, folder: Path) -> str:
    run = subprocess.run(command, input=text, text=True, capture_output=True, cwd=folder)
    return "" if run.returncode == 0 else f"status {run.returncode}\n{run.stdout}{run.stderr}"


def check_c(text: str, folder: Path) -> str:
    """It is compiled among the names that the manual assumes, as statements or as functions."""
    flags = subprocess.check_output(["pkg-config", "--cflags", "pointcell-cv", "pointcell-starpu"])
    body = re.sub("^#include.*", "", text, flags=re.MULTILINE)
    context = (SOURCE / "tests/manual/context.h").read_text()
    if body.startswith("PCELL_KERNEL"):
        return "" if is_in_an_example(body) else "no example has this kernel"
    function = body.removeprefix("static ")
    program = function if function != body else f"void snippet(void)\n{{\n{body}}}"
    command = ["cc", "-fsyntax-only", "-Werror", "-x", "c", "-", *flags.decode().split()]
    return complaint_of(command, context + program, folder)


def is_in_an_example(text: str) -> bool:
    def squeezed(source: str) -> str:
        return re.sub(r'\\n|[\s"\\]', "", source)

    examples = SOURCE.glob("examples/*.c")
    return any(squeezed(text) in squeezed(example.read_text()) for example in examples)


def check_snippet(snippet: Snippet, folder: Path) -> str:
    match snippet.language:
        case "c":
            return check_c(snippet.text, folder)
        case "python":
            return complaint_of([sys.executable, "-"], snippet.text, folder)
        case "sh" if NOT_RUN.search(snippet.text):
            return complaint_of(["bash", "-n"], snippet.text, folder)
        case "sh":
            return complaint_of(["bash", "-c", SHELL_PRELUDE + snippet.text], "", folder)
        case "residual":
            command = ["pointcell", "codegen", "/dev/stdin", "--target", "c"]
            return complaint_of(command, snippet.text, folder)
        case "text":
            return ""
    return "its language must be c, python, sh or residual; or text, for data and output"


def anchors(page: Path) -> set[str]:
    titles = re.findall("^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page: Path) -> Iterator[str]:
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / path if path else page
        if not linked.exists() or (anchor and anchor not in anchors(linked)):
            yield f"{page}: the link to {path}#{anchor} is broken"


def rows_of_help(pattern: str, *command: str) -> list[str]:
    text = subprocess.check_output(["pointcell", *command, "--help"], text=True)
    return re.findall(f"^  ({pattern}) ", text, re.MULTILINE)


def unexplained_options() -> Iterator[str]:
    manual = "".join(page.read_text() for page in PAGES)
    for command in rows_of_help("[a-z]+"):
        for option in rows_of_help("-[-a-z]+", command):
            if f"`{option}" not in manual:
                yield f"the manual does not explain {command} {option}"


def findings(folder: Path) -> Iterator[str]:
    yield from unexplained_options()
    for page in PAGES:
        yield from broken_links(page)
        for snippet in snippets(page):
            if complaint := check_snippet(snippet, folder):
                yield f"{snippet.page}:{snippet.line}: {complaint}"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        samples.write_all(Path(folder), SOURCE)
        found = list(findings(Path(folder)))
    print(*found, sep="\n")
    return len(found) > 0


if __name__ == "__main__":
    sys.exit(main())
