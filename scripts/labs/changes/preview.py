"""Show what a plan would change, before it is applied."""

from collections import Counter
from pathlib import Path

from labs.project.inventory import is_under
from labs.storage.files import differs
from labs.storage.plan import Plan

MOST_LINES = 20


def plan_lines(folder: Path, plan: Plan) -> list[str]:
    """A line for each file that a plan would change, apart from the tool's records."""
    lines = []
    for path, new in sorted(plan.items()):
        if not is_under(path, ".labs") and differs(folder, path, new):
            there = (folder / path).exists()
            verb = "remove" if new is None else "replace" if there else "add"
            lines.append(f"  {verb:8} {path}")
    return lines


def shortened(lines: list[str]) -> str:
    """Those lines as text. If there are many, the fullest folders get one line each."""
    folders = Counter(line.split("/")[0] for line in lines if "/" in line)
    for start, count in folders.most_common():
        if len(lines) > MOST_LINES and count > 1:
            whole = f"{start}/ ({count} files)"
            folded = (whole if line.startswith(f"{start}/") else line for line in lines)
            lines = list(dict.fromkeys(folded))
    return "\n".join(lines)
