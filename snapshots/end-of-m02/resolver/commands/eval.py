"""Measure one design on every ticket, beside a do-nothing baseline."""

from argparse import ArgumentParser, Namespace

from resolver import options, scoreboard


def add_arguments(parser: ArgumentParser) -> None:
    options.add_design(parser)
    scoreboard.add_arguments(parser)


def main(args: Namespace) -> int:
    scoreboard.show(scoreboard.measure([args.design], args), args)
    return 0
