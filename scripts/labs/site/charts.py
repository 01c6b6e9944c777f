"""The charts. Each is drawn from a real command's output, and has its table."""

import math
from dataclasses import dataclass
from itertools import accumulate

from labs.curriculum.course import Course
from labs.site.render import render
from labs.site.runs import json_of, record

COSTLY_TICKET = "T-90302"


@dataclass(frozen=True)
class Lines:
    """A line chart. Each series has a value for x = 1, 2, 3 and so on."""

    title: str
    x_name: str
    series: dict[str, list[float]]
    form: str  # how a value is written

    @property
    def length(self) -> int:
        """The last x."""
        return max(map(len, self.series.values()))

    @property
    def ticks(self) -> list[float]:
        """Round values from zero to just above the highest."""
        highest = max(max(values) for values in self.series.values())
        unit = 10.0 ** math.floor(math.log10(highest / 5))
        gap = next(unit * n for n in (1, 2, 5, 10) if unit * n * 5 >= highest)
        return [gap * n for n in range(math.ceil(highest / gap) + 1)]


def chart_html(course: Course, name: str, page: str) -> str:
    """A chart for the page at this path."""
    draw = {"pass-k": _pass_k, "cost-growth": _cost_growth, "designs": _designs}[name]
    return draw(course, page)


def _pass_k(course: Course, page: str) -> str:
    command = "compare --kind damaged --repeats 10"
    scores = json_of(course, "m01-l4", command)["scores"]
    series = {score["name"]: list(score["pass_k"].values()) for score in scores}
    title = "pass^k on our tickets about damage: do all k trials succeed?"
    charts = [Lines(title, "k", series, "{:.0%}")]
    return render("lines.html", page, charts=charts, command=command)


def _cost_growth(course: Course, page: str) -> str:
    command = f"run {COSTLY_TICKET}"
    sent: dict[str, list[float]] = {
        label: [
            each["reply"]["tokens_in"]
            for each in record(course, step, [command])[0]["trace"]
            if "reply" in each
        ]
        for label, step in (
            ("with trimming", "m03-l1"),
            ("without, until it overflows", "m02-l4"),
        )
    }
    totals = {label: list(accumulate(values)) for label, values in sent.items()}
    trimmed = sent["with trimming"]
    totals["if no step cost more than the first"] = list(
        accumulate([trimmed[0]] * len(trimmed))
    )
    charts = [
        Lines("Tokens sent at each step", "Step", sent, "{:,.0f}"),
        Lines("Tokens sent so far", "Step", totals, "{:,.0f}"),
    ]
    return render("lines.html", page, charts=charts, command=command)


def _designs(course: Course, page: str) -> str:
    scores = json_of(course, "m05-l2", "compare")["scores"]
    k = str(scores[0]["repeats"])
    panels = [  # a title, how a value is written, a full bar's value, and the values
        ("Success", "{:.0%}", 1, [score["success"] for score in scores]),
        (f"pass^{k}", "{:.0%}", 1, [score["pass_k"][k] for score in scores]),
        ("Model calls a run", "{:.1f}", 0, [score["model_calls"] for score in scores]),
        ("Tokens a run", "{:,.0f}", 0, [score["tokens"] for score in scores]),
    ]
    names = [score["name"] for score in scores]
    return render("bars.html", page, panels=panels, names=names, command="compare")
