"""Put small faults into the project's safety modules, and see if a test fails.

Give the start of some names, such as `desk` or `policy.allows`, to try only those.
Exits with 1 on a survivor that mutation/mutation.toml does not explain.

`answers NAME...` does the same to the solutions of exercises, and lists the mutants
that their checks let pass. A NAME is an exercise, a lesson, a module or a lab.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from labs.runtime.bootstrap import enter_tool_environment
from labs.runtime.envs import SCRIPTS, cached_python

SETTINGS = SCRIPTS / "mutation" / "mutation.toml"
COLUMNS = ["snapshot", "course", "survived"]


def run_mutants(wanted: list[str], tests: list[str]) -> dict[str, str]:
    """Each mutant's verdict. The work is done on a copy of the last snapshot."""
    from labs.checks.pytest_process import Pytest  # This needs the tool's packages.

    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary).resolve() / "project"
        shutil.copytree(SCRIPTS.parent / "snapshots" / "end-of-m05", copy)
        for name in tests:
            shutil.copy(SCRIPTS / "tests" / "safety" / name, copy / "tests")
        words = ["-qq", "--tb=no", "--assert=plain", "-p", "mutation.plugin"]
        words += ["-o", "python_files=test_*.py check_*.py"]
        words += ["--basetemp", str(copy.parent / "tmp")]
        python = cached_python(SCRIPTS / "requirements-dev.txt")
        pytest = Pytest(python, copy.parent / "pytest")
        env = {"MUTATE": json.dumps(wanted), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        env["PYTHONPATH"] = os.pathsep.join([str(pytest.plugin), str(SCRIPTS)])
        if pytest.run(copy, words, None, env):
            print(pytest.log.read_text(encoding="utf-8", errors="replace"))
            sys.exit("The tests did not pass without a mutant, so none was tried.")
        return dict(json.loads((copy / "verdicts.json").read_text(encoding="utf-8")))


def problems(verdicts: dict[str, str], explained: list[str]) -> list[str]:
    alive = [name for name, verdict in verdicts.items() if verdict == "survived"]
    broken = [name for name, verdict in verdicts.items() if verdict not in COLUMNS]
    return [
        *([] if verdicts else ["No mutant has such a name."]),
        *(f"Survived: {name}" for name in alive if name not in explained),
        *(
            f"Explained, but no survivor: {n}"
            for n in explained
            if n not in alive + broken
        ),
        *(
            f"Crashed or never ended: {name}"
            for name in broken
            if name not in explained
        ),
    ]


def print_table(verdicts: dict[str, str]) -> None:
    rows: dict[str, Counter[str]] = {}
    for name, verdict in verdicts.items():
        rows.setdefault(name.partition(".")[0], Counter())[verdict] += 1
    rows["All"] = Counter(verdicts.values())
    print("| Module | Mutants | Killed by the snapshot | By the course | Survived |")
    print("|---" * 5 + "|")
    for name, row in rows.items():
        cells = [name, row.total(), *(row[column] for column in COLUMNS)]
        print(f"| {' | '.join(map(str, cells))} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    wanted = parser.parse_args().names
    if sys.platform == "win32":
        parser.error("This forks, which Windows cannot do. Run it in WSL.")
    if wanted[:1] == ["answers"]:
        from mutation import answers  # This needs the tool's packages.

        return answers.main(wanted[1:])
    settings = tomllib.loads(SETTINGS.read_text(encoding="utf-8"))
    verdicts = run_mutants(wanted, settings["tests"])
    explained = [name for each in settings["survivors"] for name in each["mutants"]]
    tried = [name for name in explained if name.startswith(tuple(wanted or [""]))]
    print_table(verdicts)
    found = problems(verdicts, tried)
    print("", *found or ["Every survivor is explained."], sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    enter_tool_environment()
    sys.exit(main())
