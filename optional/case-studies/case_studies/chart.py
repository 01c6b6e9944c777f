"""Draws bar charts side by side, as one SVG file."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

LABELS, PANEL, FIGURE, ROW, TOP, MARGIN = 220, 540, 62, 30, 76, 16  # Pixels.
RED, BLUE, GREY = "#b93815", "#175cd3", "#667085"


@dataclass(frozen=True)
class Panel:
    """One bar for each row of the chart."""

    title: str
    values: Sequence[float]
    full: float  # The value of a bar that fills its row.
    form: str = "{:.0f}"
    colour: str = BLUE


@dataclass(frozen=True)
class Chart:
    title: str
    rows: list[str]
    panels: list[Panel]


def save(path: Path, charts: list[Chart], source: str) -> None:
    """Write the charts one under another, with a line that says what was measured."""
    parts, top = [], 0
    for chart in charts:
        parts += draw(chart, top)
        top += TOP + ROW * len(chart.rows)
    width, height = MARGIN + LABELS + PANEL, top + 36
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" font-family="Arial, sans-serif" font-size="14" role="img">',
        f"<title>{escape(source)}</title>",
        # Its own background keeps it readable on a dark page.
        box(0, 0, width, height, "white"),
        *parts,
        text(MARGIN, height - 14, source, f'font-size="12" fill="{GREY}"'),
        "</svg>\n",
    ]
    path.write_text("\n".join(lines), encoding="utf-8", newline="\n")


def draw(chart: Chart, top: int) -> list[str]:
    parts = [text(MARGIN, top + 32, chart.title, 'font-size="17" font-weight="bold"')]
    tops = [top + TOP + ROW * number for number in range(len(chart.rows))]
    parts += [text(MARGIN, y + 14, r) for y, r in zip(tops, chart.rows, strict=True)]
    step = PANEL // len(chart.panels)
    for number, panel in enumerate(chart.panels):
        left, room = MARGIN + LABELS + number * step, step - FIGURE
        parts.append(text(left, top + TOP - 12, panel.title, f'fill="{GREY}"'))
        for y, value in zip(tops, panel.values, strict=True):
            parts += [
                box(left, y, room, 18, "#eaecf0"),
                box(left, y, room * value / (panel.full or 1), 18, panel.colour),
                text(left + room + 6, y + 14, panel.form.format(value)),
            ]
    return parts


def box(x: int, y: int, width: float, height: int, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height}"'
    return f'<rect x="{x}" y="{y}" {size} fill="{colour}"/>'


def text(x: int, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'
