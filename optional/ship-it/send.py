"""Play the help desk: deliver a ticket of your own to `python -m ship_it --dev`."""

from argparse import ArgumentParser

from httpx2 import TransportError

from ship_it.dev.visitor import Visitor
from ship_it.settings import practice_settings

parser = ArgumentParser(description=__doc__)
parser.add_argument("id", help="such as T-1")
parser.add_argument("text")
parser.add_argument("--customer", default="C-50533")
parser.add_argument("--port", type=int, default=8000)
args = parser.parse_args()
try:
    with Visitor(practice_settings(args.port)) as desk:
        answer = desk.deliver(id=args.id, customer_id=args.customer, text=args.text)
except TransportError:
    raise SystemExit("Nothing answers. Start it: python -m ship_it --dev") from None
print(answer.status_code, answer.text)
raise SystemExit(0 if answer.is_success else 1)
