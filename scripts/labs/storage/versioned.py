"""Read and write the versioned JSON files that the tool keeps in `.labs/`."""

import json
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from labs.errors import LabsError


class DamagedError(LabsError):
    """A stored file cannot be read."""


class Record(BaseModel):
    """A stored file. It carries its format, so that a newer one is never misread."""

    model_config = ConfigDict(defer_build=True)
    format: Literal[1] = 1

    def to_bytes(self) -> bytes:
        """The file's content."""
        return (self.model_dump_json(indent=2) + "\n").encode()


R = TypeVar("R", bound=Record)


def read_record(folder: Path, path: str, model: type[R], fix: str) -> R:
    """Read `path` in the learner's folder. `fix` says what to do if it is damaged."""
    try:
        data = json.loads((folder / path).read_text(encoding="utf-8-sig"))
        if data["format"] > 1:
            raise LabsError(
                f"{path} has format {data['format']}, so a newer course wrote it. "
                "Update the course, then run the same command again."
            )
        return model.model_validate(data)
    except (ValueError, KeyError, TypeError, FileNotFoundError):
        raise DamagedError(f"{path} is damaged. {fix}") from None
