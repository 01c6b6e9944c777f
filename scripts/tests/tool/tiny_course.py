"""Build a very small course, with one of everything, for the tool's tests.

Steps: start, m01-l1, m01-l2 (end-of-m01), m02-l1 (end-of-m02), and the lab `side`.
"""

from labs.curriculum.steps import write_files

SUMS_L1 = '''"""Sums."""


def double(number):
    """Twice the number."""
    return number * 2
'''
SUMS_L2 = f'''{SUMS_L1}

def half(number):
    """Half the number, rounded down."""
    return number // 2
'''


def rule(name, imports, claim):
    return f"{imports}\n\n\ndef test_{name}():\n    assert {claim}\n"


START = {
    "README.md": "# start\n",
    "requirements.txt": "pytest==9.2.0\n",
    "pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
    "resolver/__init__.py": 'SHOP = "Larkfield"\n',
    "resolver/__main__.py": 'print("Proposal: refund")\n',
    "resolver/old.py": "GONE_IN = 2\n",
    "tests/test_shop.py": rule(
        "the_shop_has_a_name", "import resolver", "resolver.SHOP"
    ),
}
M01 = START | {
    "README.md": "# end-of-m01\n",
    "resolver/sums.py": SUMS_L2,
    "tests/test_double.py": rule(
        "double_gives_twice_as_much",
        "from resolver.sums import double",
        "double(3) == 6",
    ),
    "tests/test_half.py": rule(
        "half_rounds_down", "from resolver.sums import half", "half(7) == 3"
    ),
}
M02 = {path: text for path, text in M01.items() if path != "resolver/old.py"} | {
    "README.md": "# end-of-m02\n"
}


def exercise(name, kind, where, file, old, *wrong):
    head = f"""
[[lessons.exercises]]
id = "{name}"
kind = "{kind}"
title = "Write {name}"
task = "Make the check of {name} pass."
hints = ["A nudge.", "The approach.", "Nearly the answer."]
{where}
"""
    return head + "".join(
        f'[[lessons.exercises.wrong]]\nwhy = "Uses {new}"\nfile = "{file}"\n'
        f'old = "{old}"\nnew = "{new}"\n'
        for new in wrong
    )


def build(name, file, function, check, old, *wrong):
    where = f'todo = ["{file}::{function}"]\nchecks = ["{check}"]'
    return exercise(name, "build", where, file, old, *wrong)


def lesson(name, tests, files, more=""):
    return f"""
[[lessons]]
id = "{name}"
title = "Lesson {name}"
page = "{name}.md"
tests = {tests}
files = {files}
{more}
"""


SUMS = "resolver/sums.py"
MODULE_1 = (
    'format = 1\ntitle = "Sums"\nsnapshot = "end-of-m01"\n'
    + lesson("m01-l1", 2, [SUMS, "tests/test_double.py"])
    + build("m01-l1-build", SUMS, "double", "tests/test_double.py", "* 2", "+ 2", "* 3")
    + exercise(
        "shout",
        "turn",
        'files = ["shout.py"]\nchecks = ["check_shout.py"]',
        "exercises/shout.py",
        "upper",
        "lower",
        "title",
    )
    + lesson("m01-l2", 3, [SUMS, "tests/test_half.py", "README.md"])
    + build("m01-l2-build", SUMS, "half", "tests/test_half.py", "// 2", "/ 2", "- 2")
)
MODULE_2 = (
    'format = 1\ntitle = "Sides"\nsnapshot = "end-of-m02"\n'
    + lesson("m02-l1", 3, ["README.md"], 'removes = ["resolver/old.py"]\nlab = "side"')
    + exercise(
        "loud-server",
        "turn",
        'lab = "side"\ncopies = { "exercises/loud.py" = "server.py" }\n'
        'checks = ["check_loud.py"]\n'
        'edits = [{ file = "exercises/loud.py", old = "quiet", new = "loud" }]',
        "exercises/loud.py",
        "loud",
        "soft",
        "LOUD",
    )
)
LAB = (
    'format = 1\ntitle = "A side lab"\nproject = "end-of-m01"\ntests = 0\n'
    'files = ["requirements.txt", "pyproject.toml", "server.py"]\n'
    + lesson("side-l1", 1, ["client.py", "tests/test_client.py"])
    + build("side-l1-build", "client.py", "ask", "tests/test_client.py", "42", "4", "2")
)
SHOUT = "modules/m01-sums/exercises/shout"
FILES = {
    **{f"snapshots/start/{path}": text for path, text in START.items()},
    **{f"snapshots/end-of-m01/{path}": text for path, text in M01.items()},
    **{f"snapshots/end-of-m02/{path}": text for path, text in M02.items()},
    "snapshots/start.toml": f"format = 1\ntests = 1\nfiles = {list(START)}\n",
    "modules/m01-sums/module.toml": MODULE_1,
    "modules/m01-sums/README.md": "# Sums\n",
    "modules/m01-sums/m01-l1.md": "# Double\n",
    "modules/m01-sums/m01-l2.md": "# Half\n",
    f"modules/m01-sums/interim/m01-l1/{SUMS}": SUMS_L1,
    f"{SHOUT}/shout.py": "def shout(text):\n    return text\n",
    f"{SHOUT}/solution/shout.py": "def shout(text):\n    return text.upper()\n",
    f"{SHOUT}/check_shout.py": rule(
        "a_shout_is_in_capitals",
        "from exercises.shout import shout",
        'shout("hi") == "HI", "Use capitals."',
    ),
    "modules/m02-sides/module.toml": MODULE_2,
    "modules/m02-sides/README.md": "# Sides\n",
    "modules/m02-sides/m02-l1.md": "# Sides\n",
    "modules/m02-sides/exercises/loud-server/check_loud.py": rule(
        "the_server_is_loud", "from exercises.loud import VOICE", 'VOICE == "loud"'
    ),
    "optional/side/lab.toml": LAB,
    "optional/side/README.md": "# A side lab\n",
    "optional/side/side-l1.md": "# Ask\n",
    "optional/side/requirements.txt": START["requirements.txt"],
    "optional/side/pyproject.toml": START["pyproject.toml"],
    "optional/side/server.py": 'VOICE = "quiet"\n',
    "optional/side/client.py": 'def ask():\n    """The answer."""\n    return 42\n',
    "optional/side/tests/test_client.py": rule(
        "the_client_gets_the_answer", "from client import ask", "ask() == 42"
    ),
}


def build_course(root):
    """Write the course into the folder `root`, and return that folder."""
    write_files(root, {path: text.encode() for path, text in FILES.items()})
    return root
