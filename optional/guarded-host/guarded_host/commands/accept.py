"""Make the candidate that you reviewed the lock."""

from argparse import ArgumentParser, Namespace

from guarded_host import options
from guarded_host.display import show
from guarded_host.lock import lock_path, read_lock


def add_arguments(parser: ArgumentParser) -> None:
    options.add_allow_list(parser)


def main(args: Namespace) -> int:
    # No server is asked again, so none can say one thing to `review` and another here.
    candidate = lock_path(args.allow_list, candidate=True)
    lock = read_lock(candidate)
    accepted = candidate.replace(lock_path(args.allow_list))
    for name, pin in lock.servers.items():
        version = pin.about.get("version") or "with no version"
        show(f"{accepted.name} pins {name} {version}, and its {len(pin.tools)} tools.")
    return 0
