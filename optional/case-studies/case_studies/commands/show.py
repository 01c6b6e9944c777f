"""Print one run, message by message."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from case_studies.transcripts.download import published_runs
from case_studies.transcripts.reading import read_logs
from resolver.display import say
from resolver.errors import UserError

LONGEST_RESULT = 60  # Characters.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=int, help="its place in the file, from 1")
    parser.add_argument("--file", type=Path, help="default: tau-bench's runs")
    parser.add_argument("--whole", action="store_true", help="cut no text short")


def main(args: Namespace) -> None:
    logs = read_logs(args.file or published_runs())
    if not 1 <= args.run <= len(logs):
        raise UserError(f"There is no run {args.run}. Choose from 1 to {len(logs)}.")
    log = logs[args.run - 1]
    for message in log.messages:
        text = message.text
        wanted = args.whole or message.role in ("user", "assistant")
        if not wanted and len(text) > LONGEST_RESULT:
            text = text[:LONGEST_RESULT] + "..."
        if text:
            say(text, f"{message.role:<10}")
        for call in message.tool_calls or []:
            say(call.function.key(), "call      ")
    if log.expected is not None:
        for key in [call.key() for call in log.expected] or ["no call"]:
            say(key, "expected  ")
    if log.reward is not None:
        say(f"{log.reward:g}", "reward    ")
