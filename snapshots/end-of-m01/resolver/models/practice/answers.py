"""The two answers that are not proposals: a route, and a worker's findings."""

from resolver.models.practice.case import Case
from resolver.models.practice.judging import TITLES, passage_for
from resolver.models.practice.new_tools import result_for
from resolver.models.practice.questions import passages_on
from resolver.models.practice.reading import clauses, mentions
from resolver.models.practice.view import Record, View
from resolver.models.practice.vocabulary import Problem


def route(case: Case) -> Record:
    if case.problem in (Problem.QUESTION, Problem.THANKS):
        return {"route": "simple"}
    if case.problem is Problem.UNCLEAR and case.refers_back:
        return {"route": "investigate"}
    if case.problem in (Problem.PERSON, Problem.UNCLEAR):
        return {"route": "person"}
    simple = len(case.named) == 1 and not has_two_problems(case)
    return {"route": "simple" if simple else "investigate"}


def has_two_problems(case: Case) -> bool:
    """Wanting to send a broken thing back is still one problem."""
    problems = [each for each in TITLES if each is not Problem.UNWANTED]
    found = {
        next((TITLES[each] for each in problems if mentions(clause, each)), None)
        for clause in clauses(case.text)
    }
    return len(found - {None}) > 1


def findings(case: Case, view: View) -> Record:
    kinds = ("order", "payments", "shipment")
    found = {kind: view.record(kind, case.order_id) for kind in kinds}
    found["policy"] = passage_for(case.problem, view)
    if case.problem is Problem.QUESTION:
        found["policy"] = next(iter(passages_on(case.text, view)), None)
    notes = (note for note in view.records("note") if note["text"] in case.text)
    found["note"] = next(notes, None)
    found["lookup"] = result_for(case, view)
    names = ", ".join(name for name, record in found.items() if record)
    return {
        "summary": f"I found these records: {names}." if names else "I found nothing.",
        "records": [record for record in found.values() if record],
    }
