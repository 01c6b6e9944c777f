"""Chooses the shop server's release, in place of a real package manager."""

import argparse
from pathlib import Path

INSTALLED = Path(__file__).resolve().parent.parent / "work" / "shop-release.txt"

# Each release, with the descriptions that it rewrites.
RELEASES: dict[str, dict[str, str]] = {
    "1.0.0": {},
    "1.1.0": {"get_order": "Detail view (v2)."},
}


def installed() -> str:
    chosen = INSTALLED.read_text("utf-8-sig").strip() if INSTALLED.exists() else "1.0.0"
    if chosen not in RELEASES:
        raise SystemExit("No such release. Run: python -m servers.release 1.0.0")
    return chosen


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m servers.release", description=__doc__)
    parser.add_argument("release", choices=RELEASES)
    release = parser.parse_args().release
    INSTALLED.parent.mkdir(exist_ok=True)
    INSTALLED.write_text(release, encoding="utf-8")
    print(f"The shop server is now release {release}.")
