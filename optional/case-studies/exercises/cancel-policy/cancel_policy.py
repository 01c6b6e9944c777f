"""Put the airline's rule for cancellations in code, and try it on the real runs.

Run it with: python -m exercises.cancel_policy [FILE]
"""

import sys
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel

from case_studies.transcripts.audit import due_writes
from case_studies.transcripts.download import published_runs
from case_studies.transcripts.reading import read_logs
from resolver.errors import UserError

NOW = datetime(2024, 5, 15, 15)  # The time in every run.
GRACE = timedelta(hours=24)
CANCEL = "cancel_reservation"


class Reservation(BaseModel):
    created_at: datetime
    cabin: str  # "basic_economy", "economy" or "business"
    insurance: str  # "yes" or "no"


def may_cancel(reservation: Reservation, now: datetime) -> bool:
    """Whether it was made at most GRACE ago, or is in business, or is insured."""
    raise NotImplementedError("cancel-policy")


def main(path: Path) -> None:
    made: Counter[bool] = Counter()
    stopped: Counter[bool] = Counter()
    for log in read_logs(path):
        for call in log.calls():
            if call.function.name == CANCEL and call.made:
                due = call.function.key() in (due_writes(log, [CANCEL]) or [])
                # The tool returns the reservation, with these three fields unchanged.
                reservation = Reservation.model_validate_json(call.result or "")
                made[due] += 1
                stopped[due] += not may_cancel(reservation, NOW)
    print(f"Wrong cancellations stopped: {stopped[False]} of {made[False]}")
    print(f"Right cancellations stopped: {stopped[True]} of {made[True]}")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]) if sys.argv[1:] else published_runs())
    except (UserError, OSError) as error:
        sys.exit(str(error))
