"""What the lab's commands print."""

from resolver.approval import Case
from resolver.case_display import describe
from resolver.display import say
from resolver.systems import World
from resolver.tables import print_table


def show_case(ticket_id: str, case: Case | None) -> None:
    if case is None:
        say(f"{ticket_id}: no proposal")
    else:
        detail = f" ({case.detail})" if case.detail else ""
        say(f"{ticket_id}: {case.proposal}, {case.stage}{detail}")


def show_changes(world: World) -> None:
    if rows := [(change.operation_id, describe(change)) for change in world.changes()]:
        print_table(["Operation ID", "Change"], rows)
    else:
        say("The shop has made no changes.")
