"""Draw the results of a race as an SVG dot plot on a logarithmic scale."""

import math
from html import escape

# For each group and workload, how many times faster than NumPy each runner is.
Speedups = dict[tuple[str, str], dict[str, float]]

COLOURS = {"numexpr": "#e69f00", "numba": "#009e73", "numjit": "#0050b4"}
TICKS = (0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
LEFT, WIDTH, TOP, ROW = 160, 560, 56, 14


def position(speedup: float) -> float:
    share = math.log(speedup / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return round(LEFT + WIDTH * min(max(share, 0), 1), 1)


def label(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}" {style}>{escape(text)}</text>'


def dot(x: float, y: float, runner: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{4.5 if runner == "numjit" else 3}" fill="{COLOURS[runner]}"/>'


def draw(results: Speedups) -> str:
    marks, y, last_group = [], TOP, ""
    for (group, name), speedups in results.items():
        if group != last_group:
            marks.append(label(8, y + ROW // 2, group, 'font-weight="bold"'))
            y, last_group = y + 3 * ROW // 2, group
        marks.append(label(LEFT - 10, y, name, 'text-anchor="end"'))
        marks.append(f'<path d="M{LEFT} {y}h{WIDTH}" stroke="#f0f0f0"/>')
        marks += [dot(position(speedups[runner]), y, runner) for runner in reversed(COLOURS) if runner in speedups]
        y += ROW
    frame = [label(8, 14, "Times faster than NumPy", 'font-weight="bold" font-size="13"')]
    for i, runner in enumerate(reversed(COLOURS)):
        frame += [dot(LEFT + 300 + 90 * i, 14, runner), label(LEFT + 310 + 90 * i, 14, runner)]
    for tick in TICKS:
        frame.append(f'<path d="M{position(tick)} {TOP - 6}V{y}" stroke="{"#444" if tick == 1 else "#ddd"}"/>')
        frame.append(label(position(tick), TOP - 16, f"{tick}×", 'text-anchor="middle"'))
    size = f'width="{LEFT + WIDTH + 30}" height="{y + 8}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([start, f'<rect {size} fill="white"/>', *frame, *marks, "</svg>\n"])
