"""Show what a plan would change, before it is applied."""

from collections import Counter
from pathlib import Path

from labs.project.inventory import is_under
from labs.storage.plan import Plan, read_file

MOST_LINES = 20


def plan_lines(folder: Path, plan: Plan) -> list[str]:
    """A line for each file that a plan would change, apart from the tool's records."""
    lines = []
    for path, new in sorted(plan.items()):
        old = read_file(folder, path)
        if old != new and not is_under(path, ".labs"):
            verb = "remove" if new is None else "add" if old is None else "replace"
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
