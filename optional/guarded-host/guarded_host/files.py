"""Reads the host's two files, the allow-list and the lock, with clear errors."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from guarded_host.errors import HostError

FORMAT = 1
LARGEST_FILE_BYTES = 20_000_000
Shape = TypeVar("Shape", bound=BaseModel)


def read_file(path: Path, parse: Callable[[str], object], shape: type[Shape]) -> Shape:
    try:
        if path.stat().st_size > LARGEST_FILE_BYTES:
            raise HostError(f"{path} is larger than 20 MB. Is it the right file?")
        document = parse(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise HostError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise HostError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise HostError(f"Cannot read {path}: {error}.") from None
    found = document.pop("format", None) if isinstance(document, dict) else None
    if type(found) is not int:
        raise HostError(
            f"{path} does not give its format. At its top, format must be the "
            f"number {FORMAT}, with no quotes."
        )
    if found != FORMAT:
        raise HostError(
            f"{path} has format {found}, and this host reads only format {FORMAT}.\n"
            "If a newer host wrote it, use that one."
        )
    try:
        return shape.model_validate(document)
    except ValidationError as error:
        problems = (
            f"  {'.'.join(map(str, each['loc']))}: {each['msg']}"
            for each in error.errors()[:5]
        )
        raise HostError("\n".join([f"Mend {path}:", *problems])) from None
