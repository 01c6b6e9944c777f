"""`labs counts` proposes new test counts, and writes them only when asked."""

from seeding import seed

from labs.curriculum.course import load_course
from labs.curriculum.steps import write_files
from labs.verify.counts import count_tests, with_counts
from labs.verify.states import verify_step

HALF = "snapshots/end-of-m01/tests/test_half.py"
MODULE_1 = "modules/m01-sums/module.toml"
TABLE = "| [start](start) | 7 files | 1 |\n| [end-of-m01](end-of-m01) | Sums | {} |\n"


def test_a_new_test_is_proposed_then_written_and_only_then_verified(
    tiny_root, run_labs, tmp_path
):
    write_files(tiny_root, {"snapshots/README.md": TABLE.format(3).encode()})
    course = seed(tiny_root, HALF, "def ", "def test_more():\n    pass\n\n\ndef ")
    proposed = run_labs("counts", "m01-l2", cwd=tiny_root)
    assert proposed.returncode == 1
    assert proposed.stdout.count("-tests = 3\n+tests = 4\n") == 2
    assert load_course(tiny_root) == course
    assert verify_step(course, "m01-l2", tmp_path / "memo").faults == [
        "Wrong count: 3 declared, 4 passed."
    ]

    assert run_labs("counts", "m01-l2", "--write", cwd=tiny_root).returncode == 0
    course = load_course(tiny_root)
    assert [lesson.tests for lesson in course.lessons] == [2, 4, 4, 1]
    assert (tiny_root / "snapshots/README.md").read_text("utf-8") == TABLE.format(4)
    assert verify_step(course, "m01-l2", tmp_path / "memo").faults == []


def test_a_failing_test_still_counts(tiny_root):
    assert count_tests(seed(tiny_root, HALF, "assert ", "assert not "), "m01-l2") == 3


def test_a_file_that_cannot_be_collected_lowers_no_count(tiny_root, run_labs):
    course = seed(tiny_root, HALF, "import half", "import absent")
    done = run_labs("counts", "m02-l1", "--write", cwd=tiny_root)
    assert done.returncode == 1
    assert "cannot collect the tests at m02-l1" in done.stdout
    assert load_course(tiny_root) == course


def test_a_lab_is_counted_from_its_start_and_a_fall_is_pointed_out(tiny_root, run_labs):
    seed(tiny_root, "optional/side/lab.toml", "tests = 0", "tests = 5")
    done = run_labs("counts", "side", cwd=tiny_root)
    assert "-tests = 5\n+tests = 0\n" in done.stdout
    assert "Fewer tests than declared at side-start." in done.stdout


def test_only_the_number_changes_in_a_manifest(tiny_root):
    seed(tiny_root, MODULE_1, "tests = 2", "tests=2  # with 2 tests")
    manifest = tiny_root / MODULE_1
    saved = b"\xef\xbb\xbf" + manifest.read_bytes().replace(b"\n", b"\r\n")
    manifest.write_bytes(saved)
    assert with_counts(load_course(tiny_root), {"m01-l1": 10}) == {
        manifest: saved.replace(b"tests=2", b"tests=10")
    }
