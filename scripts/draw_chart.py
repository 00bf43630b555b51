#!/usr/bin/env python3
"""Draws docs/chart.svg from the tables of docs/speed.md."""

import math

from measure import ROOT

WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 720, 440, 60, 15, 700, 390
RATES = (1.5, 5.5)  # Powers of ten.
SCORES = (45, 70)
STYLE = """
text { font: 13px sans-serif; fill: #555 } line { stroke: #8884 }
.ours { fill: #1a6fd1; font-weight: bold } .peer { fill: #777 }
"""


def column(heading: str) -> dict[str, float]:
    """Each system's figure, from the first table that has this heading."""
    tables = (ROOT / "docs/speed.md").read_text().split("\n\n")
    header, _, *rows = next(t for t in tables if t.startswith("| System") and f"| {heading} |" in t).splitlines()
    index = header.split("|").index(f" {heading} ")
    return {row.split("|")[1].strip(): float(row.split("|")[index].replace(",", "")) for row in rows}


def across(rate: float) -> int:
    return round(LEFT + (RIGHT - LEFT) * (math.log10(rate) - RATES[0]) / (RATES[1] - RATES[0]))


def down(score: float) -> int:
    return round(BOTTOM - (BOTTOM - TOP) * (score - SCORES[0]) / (SCORES[1] - SCORES[0]))


def label(x: float, y: float, text: object, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{extra}>{text}</text>'


def main() -> None:
    parts = [f"<style>{STYLE}</style>", '<rect width="100%" height="100%" rx="6" fill="#fff"/>']
    for power in range(math.ceil(RATES[0]), math.floor(RATES[1]) + 1):
        x = across(10**power)
        parts += [f'<line x1="{x}" x2="{x}" y1="{TOP}" y2="{BOTTOM}"/>', label(x, BOTTOM + 18, f"{10**power:,}")]
    for tick in range(SCORES[0], SCORES[1] + 1, 5):
        y = down(tick)
        parts += [f'<line x1="{LEFT}" x2="{RIGHT}" y1="{y}" y2="{y}"/>', label(LEFT - 8, y + 4, tick, "end")]
    parts.append(label((LEFT + RIGHT) / 2, HEIGHT - 10, "Words a second on one core, from plain text"))
    parts.append(label(-(TOP + BOTTOM) / 2, 20, "CoNLL score, OntoGUM test", extra=' transform="rotate(-90)"'))
    rates = column("Words a second")
    for name, score in column("Test").items():
        x, y, kind = across(rates[name]), down(score), "ours" if name.startswith("`") else "peer"
        side, anchor = (-10, "end") if x > RIGHT - 120 else (10, "start")
        parts.append(f'<circle cx="{x}" cy="{y}" r="5" class="{kind}"/>')
        parts.append(label(x + side, y + 4, name.strip("`"), anchor, f' class="{kind}"'))
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {WIDTH} {HEIGHT}">'
    (ROOT / "docs/chart.svg").write_text("\n".join([opening, *parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
