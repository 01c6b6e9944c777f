"""Download one large file. A download that breaks goes on where it stopped."""

import time
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from labs.errors import LabsError
from labs.models.catalog import File
from labs.storage.files import digest

TRIES, PAUSE, CHUNK = 3, 2.0, 1 << 20
AGAIN = "Run the same command again, and it goes on where it stopped."


class Refused(LabsError):
    """The server does not give this file to us."""


def part_of(target: Path) -> Path:
    """Where the bytes stay until all of them have arrived and are right."""
    return target.with_name(f"{target.name}.part")


def arrived(target: Path) -> int:
    """How many bytes of the file are on this computer."""
    return next((p.stat().st_size for p in (target, part_of(target)) if p.exists()), 0)


def download(url: str, file: File, target: Path, show: Callable[[int], None]) -> None:
    """Fetch what is missing of the file. `show` is told how much has arrived."""
    if target.exists():
        show(file.size)
        return
    part, failures = part_of(target), 0
    part.touch()
    most = arrived(target)
    while arrived(target) < file.size:
        why = "The connection closed early"
        try:
            _fetch(url, part, file.size, show)
        except HTTPError as error:
            why = f"The server answered {error.code}"
            error.close()
            if error.code < 500 and error.code not in (408, 429):
                raise Refused(f"Cannot download {url}\n{why}.") from None
        except (OSError, HTTPException) as error:
            why = str(getattr(error, "reason", error))
        if arrived(target) > most:  # Only tries that bring nothing new are counted.
            most, failures = arrived(target), 0
        elif (failures := failures + 1) == TRIES:
            raise LabsError(f"The download of {file.name} stopped. {why}. {AGAIN}")
        else:
            time.sleep(PAUSE)
    if digest(part) != file.sha256:
        part.unlink()
        raise LabsError(
            f"{file.name} arrived with the wrong checksum, so it was deleted. Run the "
            "same command again to get a new copy."
        )
    part.replace(target)


def _fetch(url: str, part: Path, size: int, show: Callable[[int], None]) -> None:
    request = Request(url, headers={"Range": f"bytes={part.stat().st_size}-"})
    # A server that ignores the range answers 200, and sends the file from its start.
    with (
        urlopen(request, timeout=60) as reply,
        part.open("ab" if reply.status == 206 else "wb") as out,
    ):
        while chunk := reply.read1(min(CHUNK, size - out.tell())):
            out.write(chunk)
            show(out.tell())
