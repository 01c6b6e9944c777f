"""`labs prove` accepts a sound exercise and finds each fault that we seed."""

import pytest
from seeding import seed

from labs.verify.proofs import prove

MODULE = "modules/m01-sums/module.toml"
SHOUT = "modules/m01-sums/exercises/shout"
pytestmark = pytest.mark.course


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (f"{SHOUT}/shout.py", "return text", "return text.upper()", "starter fails no"),
        (f"{SHOUT}/shout.py", "return text", "return (", "starter has a syntax error"),
        (f"{SHOUT}/solution/shout.py", "()", "() * 2", "solution does not pass"),
        (MODULE, 'new = "title"', 'new = "swapcase"', '"Uses title" fails no test'),
        (MODULE, 'new = "title"', 'new = "title("', "has a syntax error"),
        (MODULE, 'new = "title"', 'new = "upper() + typo"', "an import or a name"),
        (MODULE, 'new = "title"', 'new = "x\\nimport no\\nf"', "an import or a name"),
        (MODULE, 'new = "title"', 'new = "lower"', "2 different wrong answers"),
        (MODULE, 'old = "upper"', 'old = "absent"', "matches 0 times"),
        (
            f"{SHOUT}/check_shout.py",
            "    assert",
            "    import pytest; pytest.skip()\n    assert",
            "solution does not pass",
        ),
        (
            f"{SHOUT}/solution/shout.py",
            "def",
            "import resolver.old\ndef",
            "On end-of-m02, the solution does not pass",
        ),
    ],
)
def test_a_seeded_fault_spoils_the_proof(tiny_root, path, old, new, expected):
    course = seed(tiny_root, path, old, new)
    assert expected in "\n".join(prove(course, course.exercise("shout")))


def test_the_command_takes_any_kind_of_name(tiny_root, run_labs):
    done = run_labs("prove", "shout", "m01-l2", "m02", "side", cwd=tiny_root)
    assert (done.returncode, "4 of 4 proven." in done.stdout) == (0, True)
    assert run_labs("prove", "whisper", cwd=tiny_root).returncode == 2


def test_the_command_exits_1_if_a_builds_wrong_answer_passes(tiny_root, run_labs):
    seed(tiny_root, MODULE, 'new = "+ 2"', 'new = "+ 3"')
    done = run_labs("prove", "m01-l1-build", cwd=tiny_root)
    assert (done.returncode, "FAULT   m01-l1-build" in done.stdout) == (1, True)
