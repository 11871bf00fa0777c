"""Draws the README's table of leads as docs/speed.svg. Run it after that table has changed."""

import re
from html import escape
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
WIDTH, LABEL_WIDTH, LONGEST_BAR = 860, 390, 330
ROW_HEIGHT, BAR_HEIGHT, TOP = 30, 20, 44


def leads() -> list[tuple[str, str, float]]:
    """The work, the peer and the ratio of each row."""
    row = r"^\| (.*) \| .* ms \| (.*) \| ([\d.]+)x \|$"
    found = re.findall(row, (CHECKOUT / "README.md").read_text(), re.MULTILINE)
    return [(work, peer, float(lead)) for work, peer, lead in found]


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(top: float, length: float, colour: str) -> str:
    size = f'width="{length:.1f}" height="{BAR_HEIGHT}"'
    return f'<rect x="{LABEL_WIDTH}" y="{top}" {size} fill="{colour}"/>'


def draw(rows: list[tuple[str, str, float]]) -> str:
    unit = LONGEST_BAR / max(lead for _, _, lead in rows)
    size = f'width="{WIDTH}" height="{TOP + ROW_HEIGHT * len(rows)}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        f'<rect {size} fill="white"/>',
        text(WIDTH / 2, 24, "Speed on two threads, against the peer's in grey", "middle"),
    ]
    for number, (work, peer, lead) in enumerate(rows):
        top = TOP + ROW_HEIGHT * number
        baseline = top + 0.75 * BAR_HEIGHT
        parts += [bar(top, lead * unit, "#2a6fb0"), bar(top, unit, "#b8b8b8")]
        parts.append(text(LABEL_WIDTH - 10, baseline, work, "end"))
        parts.append(text(LABEL_WIDTH + lead * unit + 8, baseline, f"{lead:g}x {peer}"))
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    (CHECKOUT / "docs/speed.svg").write_text(draw(leads()))
