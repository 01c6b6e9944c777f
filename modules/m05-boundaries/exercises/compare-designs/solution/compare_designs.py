"""Does a team beat one agent? Run: python -m exercises.compare_designs"""

from dataclasses import dataclass
from statistics import fmean

from resolver.designs import load_design
from resolver.evaluation import Grade, evaluate
from resolver.models import choose_model
from resolver.tickets import load_tickets

MODEL, REPEATS = "practice", 3


@dataclass(frozen=True)
class Summary:
    rates: list[float]  # The share of successes in trial 1, in trial 2, and so on.
    model_calls: float  # This and the next two are averages for one run.
    tool_calls: float
    tokens: float


def summarise(grades: list[Grade]) -> Summary:
    """Add up one design's grades. Failed runs cost money too."""
    trials = sorted({grade.trial for grade in grades})
    return Summary(
        rates=[fmean(g.success for g in grades if g.trial == t) for t in trials],
        model_calls=fmean(grade.model_calls for grade in grades),
        tool_calls=fmean(grade.tool_calls for grade in grades),
        tokens=fmean(grade.tokens for grade in grades),
    )


def beats(one: Summary, other: Summary) -> bool:
    """True only if the worst trial of `one` is above the best trial of `other`."""
    return min(one.rates) > max(other.rates)


def main() -> None:
    tickets, models = load_tickets(), choose_model(MODEL)
    found = {}
    for name in ("agent", "team"):
        grades = list(evaluate(tickets, load_design(name), models, REPEATS))
        found[name] = each = summarise(grades)
        rates = ", ".join(f"{rate:.1%}" for rate in each.rates)
        spread = 100 * (max(each.rates) - min(each.rates))
        print(f"{name}: success {rates} (spread {spread:.1f} points)")
        print(f"  a run: {each.model_calls:.1f} model calls, ", end="")
        print(f"{each.tool_calls:.1f} tool calls, {each.tokens:.0f} tokens")
    print(f"Team beats agent: {beats(found['team'], found['agent'])}")
    print(f"Agent beats team: {beats(found['agent'], found['team'])}")
    if MODEL == "practice":
        print("This model is a simulation. The figures say nothing about real models.")


if __name__ == "__main__":
    main()
