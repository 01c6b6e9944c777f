"""The snapshots on each Python and locale, the workflows, and the dev container."""

import json
import os
import re
import subprocess

import pytest
from conda import conda_folder, tool

from labs.curriculum import steps
from labs.curriculum.course import PACKAGE, load_course
from labs.runtime import envs
from labs.runtime.course_copy import course_and_tool

ROOT = PACKAGE.parent.parent
COURSE = load_course(ROOT)
SNAPSHOTS = [COURSE.project.first_step, *(u.last_step for u in COURSE.project.units)]
ACTIONLINT = "actionlint=1.7.12"
pytestmark = pytest.mark.course


def in_locale(name, folder):
    """The variables for a locale, with Python's own switches to UTF-8 turned off."""
    env = {"LC_ALL": name, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    language, _, letters = name.partition(".")
    if language != "C":
        tool("localedef", "-i", language, "-f", letters, folder / name)
        env["LOCPATH"] = str(folder)
    return env | {"PATH": os.defpath, "HOME": str(folder)}


@pytest.mark.parametrize(
    ("version", "locale", "encoding"),
    [
        ("3.11", "C", "ascii"),
        ("3.12", "en_US.ISO-8859-1", "iso8859-1"),
        ("3.13", "C.UTF-8", "utf-8"),
    ],
)
def test_every_snapshot_passes(version, locale, encoding, tmp_path):
    home = tmp_path / "Zoë's café"
    uv, python = envs.find_uv(), envs.venv_python(home / ".venv")
    base = conda_folder(f"python={version}") / "bin/python"
    tool(uv, "venv", "--no-project", "--python", base, home / ".venv")
    env = in_locale(locale, tmp_path)

    def run(*words, cwd):
        return tool(python, *words, cwd=cwd, env=env, encoding=encoding)

    ask = (
        "import sys; print(*sys.version_info[:2], sep='.'); print(sys.stdout.encoding)"
    )
    assert run("-c", ask, cwd=home).split() == [version, encoding]
    for snapshot in SNAPSHOTS:
        folder = home / snapshot
        steps.write_files(folder, steps.files_at(COURSE, snapshot))
        envs.install(home / ".venv", folder / "requirements.txt")
        if count := COURSE.tests_at(snapshot):
            output = run("-m", "pytest", "--basetemp", home / "tmp", cwd=folder)
            assert re.search(rf"(?m)^{count} passed in ", output), output
        assert "refund" in run("-m", "resolver", "run", "T-90103", cwd=folder)


def test_actionlint_passes_every_workflow_and_fails_a_broken_one(tmp_path):
    actionlint = conda_folder(ACTIONLINT) / "bin/actionlint"
    folder = ROOT / ".github/workflows"
    tool(actionlint, *folder.iterdir())

    text = (folder / "tests.yml").read_text(encoding="utf-8")
    broken = tmp_path / "broken.yml"
    broken.write_text(text.replace("matrix.os", "matrix.system"), encoding="utf-8")
    done = subprocess.run([actionlint, broken], capture_output=True, text=True)
    assert done.returncode == 1
    assert '"system" is not defined' in done.stdout


def test_the_dev_containers_command_gives_a_terminal_that_is_ready(tmp_path):
    """With no container: this system stands in for its image."""
    config = json.loads((ROOT / ".devcontainer/devcontainer.json").read_bytes())
    files = {path: file.read_bytes() for path, file in course_and_tool(COURSE).items()}
    steps.write_files(tmp_path, files)
    path = config["remoteEnv"]["PATH"].replace(
        "${containerEnv:PATH}", os.environ["PATH"]
    )
    env = os.environ | {
        "PATH": path.replace("${containerWorkspaceFolder}", str(tmp_path))
    }
    env.pop("LABS_CACHED_ENVS", None)
    editor = config["customizations"]
    project = tmp_path / editor["vscode"]["settings"]["terminal.integrated.cwd"]
    assert all(name in files for name in editor["codespaces"]["openFiles"])

    tool("sh", "-c", config["postCreateCommand"], cwd=tmp_path, env=env)
    (project / "mine.txt").touch()
    tool("sh", "-c", config["postCreateCommand"], cwd=tmp_path, env=env)  # a rebuild
    assert (project / "mine.txt").exists()
    said = tool("sh", "-c", "labs status && command -v python", cwd=project, env=env)
    assert "m01-l1" in said and str(project / ".venv/bin/python") in said
