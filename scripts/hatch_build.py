"""Build hooks: the package takes its pins and its course from the checkout."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface


class Pins(MetadataHookInterface):
    """The package depends on what scripts/requirements.txt lists."""

    def update(self, metadata: dict[str, Any]) -> None:
        text = Path(self.root, "scripts/requirements.txt").read_text(encoding="utf-8")
        lines = (line.split("#")[0].strip() for line in text.splitlines())
        metadata["dependencies"] = [line for line in lines if line]


class CourseFiles(BuildHookInterface):  # type: ignore[type-arg]
    """A wheel holds the course in labs/_course. An sdist holds it at the top."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # That install reads the checkout itself.
            return
        root = Path(self.root)
        sys.path.insert(0, str(root / "scripts"))
        from labs.curriculum.course import load_course
        from labs.curriculum.shipped import course_files

        prefix = "labs/_course/" if self.target_name == "wheel" else ""
        for path in course_files(load_course(root)):
            build_data["force_include"][str(root / path)] = prefix + path
