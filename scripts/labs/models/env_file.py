"""Change settings in a project's `.env`, and lose nothing that was in it."""

import io
import os
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from labs.errors import LabsError
from labs.storage.files import write_to_disk

ADDRESS, KEY = "OPENAI_BASE_URL", "OPENAI_API_KEY"
OURS, EARLIER = "# set by labs model", "# earlier: "
BOM = "\ufeff"


@dataclass(frozen=True)
class EnvFile:
    """The text of a `.env`, read with the parser that the project uses."""

    text: str

    @classmethod
    def read(cls, folder: Path) -> "EnvFile":
        """The folder's file, or an empty one."""
        path = folder / ".env"
        content = path.read_bytes() if path.exists() else b""
        text = content.decode("utf-8", errors="replace")
        if "\0" in text or text.encode() != content:
            raise LabsError(
                ".env is not UTF-8 text, so nothing was changed. In your editor, save "
                "it with the encoding UTF-8, then run the same command again."
            )
        return cls(text)

    def write(self, folder: Path) -> None:
        """Replace the file in one step, with one that only its owner can read."""
        path = (folder / ".env").resolve()
        # A temporary file is private from its first moment. Hand-ins skip this name.
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".env.")
        os.close(handle)
        try:
            write_to_disk(Path(name), self.text.encode())
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)

    def get(self, name: str) -> str:
        """A setting's value. As in the project, letter case does not count."""
        values = [each.value or "" for each in self._entries() if _name(each) == name]
        return next((value.strip() for value in values[::-1] if value.strip()), "")

    def is_for(self, address: str) -> bool:
        """Whether the settings, and so the key, are for this address."""
        return self.get(ADDRESS).rstrip("/") == address

    def changed(
        self, settings: Mapping[str, str], defaults: Mapping[str, str]
    ) -> "EnvFile":
        """With these settings, and with the defaults where the file has no value.

        An old value becomes a comment. So does what we set for another address.
        """
        moving, kept = not self.is_for(settings[ADDRESS]), []
        for entry in self._entries():
            name, line = _name(entry), entry.original.string
            differs = name in settings and self.get(name) != settings[name]
            stale = moving and name not in settings and line.rstrip().endswith(OURS)
            if entry.value and (differs or stale):
                line = re.sub(r"[^\r\n]+", lambda found: EARLIER + found[0], line)
            kept.append(line)
        rest = EnvFile("".join(kept))
        wanted = {n: v for n, v in defaults.items() if not rest.get(n)} | dict(settings)
        wanted = {n: v for n, v in wanted.items() if rest.get(n) != v}
        end = "\r\n" if "\r\n" in self.text else "\n"
        start = BOM if self.text.startswith(BOM) else ""
        gap = end if wanted and rest.text and not rest.text.endswith("\n") else ""
        added = "".join(f"{n}={_quoted(v)}  {OURS}{end}" for n, v in wanted.items())
        result = EnvFile(start + rest.text + gap + added)
        if any(result.get(name) != value for name, value in settings.items()):
            raise LabsError(
                "A quote in .env is not closed, so nothing was changed. Close it, then "
                "run the same command again."
            )
        return result

    def _entries(self) -> list[Binding]:
        return list(parse_stream(io.StringIO(self.text.removeprefix(BOM), newline="")))


def _name(entry: Binding) -> str:
    return (entry.key or "").upper()


def _quoted(value: str) -> str:
    if re.fullmatch(r"[\w.:/@+=-]+", value):
        return value
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
