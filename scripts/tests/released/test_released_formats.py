"""Manifests, allow-lists, locks, keys and checkpoints of a release still open."""

import pytest
from released import RELEASES, TODAY, cut_to, facts, unpack

from release.formats import READERS, read

KINDS = [
    pytest.param(kind, marks=[] if part == "scripts" else [pytest.mark.course])
    for kind, (part, _) in READERS.items()
]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("release", RELEASES)
def test_todays_code_reads_what_the_release_read(release, kind, tmp_path):
    then = facts(release)["formats"][kind]
    now = read(TODAY, kind, unpack(release, "formats", tmp_path))
    assert cut_to(now, then) == then
