"""Show what the servers say that the lock does not hold, and save it as a candidate."""

from argparse import ArgumentParser, Namespace

from guarded_host import options
from guarded_host.allow_list import read_allow_list
from guarded_host.display import show
from guarded_host.host import connect_all, lock_of
from guarded_host.lock import differences, lock_path, read_lock, write_lock


def add_arguments(parser: ArgumentParser) -> None:
    options.add_allow_list(parser)


def main(args: Namespace) -> int:
    allowed = read_allow_list(args.allow_list)
    accepted, candidate = lock_path(args.allow_list), lock_path(args.allow_list, True)
    old = read_lock(accepted).servers if accepted.exists() else {}
    with connect_all(allowed, args.allow_list.parent) as connections:
        lock = lock_of(connections)
    lines = []
    for name in old | lock.servers:
        if changes := differences(old.get(name), lock.servers.get(name)):
            lines += [f"Server {name}", *changes]
    if not lines:
        candidate.unlink(missing_ok=True)
        show(f"Every server says what {accepted.name} holds.")
        return 0
    write_lock(candidate, lock)
    show("\n".join(lines))
    show(f"Saved {candidate.name}. Read it, run `eval --candidate`, then `accept`.")
    return 0
