"""The secret that signs practice tokens. It is made on first use, in work/."""

import json
import os
import secrets
from pathlib import Path

from support_mcp.local import CannotStart

KEY_FILE = Path(__file__).resolve().parent.parent / "work" / "signing-key.json"
FORMAT = 1


def load_key(path: Path) -> str:
    try:
        if not path.exists():
            create_key(path)
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise CannotStart(f"Cannot use {path}: {error}. Try another --key.") from None
    except ValueError:
        stored = None
    match stored:
        case {"format": int(number)} if number > FORMAT:
            raise CannotStart(f"A newer lab wrote {path}. Update the lab.")
        case {"format": 1, "key": str(key)} if len(key) >= 32:
            return key
    raise CannotStart(
        f"{path} does not hold a signing key. Delete it and a new one is made. "
        "Tokens signed with the old key then stop working."
    )


def create_key(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # 0o600: only you may read it. On Windows, the folder's permissions apply.
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        json.dump({"format": FORMAT, "key": secrets.token_hex(32)}, file)
