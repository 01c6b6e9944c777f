"""The repair pages quote only what the code really says."""

import ast
import re
from pathlib import Path

from labs.doctor.environment import SYMPTOMS

ROOT = Path(__file__).resolve().parents[4]
LAB_PACKAGES = ["case_studies", "guarded_host", "ship_it"]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def test_each_message_of_ours_is_in_the_source():
    page = read("docs/troubleshooting.md")
    ours = page[page.index("## From labs") : page.index("## No error")]
    places = ["scripts/labs/**", "snapshots/end-of-m05/resolver/**", "optional/*"]
    places += [f"optional/*/{lab}/**" for lab in LAB_PACKAGES]
    files = [file for place in places for file in ROOT.glob(f"{place}/*.py")]
    said = "\n".join(
        node.value
        for file in [*files, "scripts/run.py"]
        for node in ast.walk(ast.parse(read(file)))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    messages = re.findall(r"^\| `(.+?)` \|", ours, re.MULTILINE)
    parts = [part for message in messages for part in message.split(" ... ")]
    assert messages and [part for part in parts if part not in said] == []


def test_the_manual_lists_exactly_the_doctors_findings():
    source = "".join(map(read, ROOT.glob("scripts/labs/doctor/*.py")))
    codes = set(re.findall(r'(?:code=|return \(?\s*)"([a-z0-9-]+)",', source))
    table = read("docs/repair.md").split("| Name | Meaning |")[1].split("\n\n")[0]
    names = "".join(re.findall(r"^\| (.+?) \|", table, re.MULTILINE))
    venvs = {f"venv-{kind}" for kind in SYMPTOMS}
    assert set(re.findall("`(.+?)`", names)) == codes | venvs


def test_the_manual_names_each_file_that_a_new_passage_needs():
    code = ROOT / "snapshots/end-of-m05/resolver"
    files = {file for file in code.rglob("*.py") if "gift_wrap" in read(file)}
    named = re.findall(r"^\| `(.+?)` \|", read("docs/your-own.md"), re.MULTILINE)
    assert files and {code / name for name in named} == files
