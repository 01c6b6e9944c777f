"""What a server did is read from the data, and never from its answer."""

from guarded_host.watching import changes, fingerprints


def test_untouched_data_shows_no_change():
    assert changes({"a": "1"}, {"a": "1"}) == [], "Leave out what is the same."


def test_every_kind_of_change_is_named_in_path_order():
    found = changes({"c": "1", "b": "1", "d": "1"}, {"c": "2", "a": "1", "d": "1"})
    assert found == ["added a", "removed b", "changed c"], "Go through both sides."


def test_an_edit_of_the_same_size_in_a_subfolder_is_seen(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "total").write_bytes(b"100")
    before = fingerprints(tmp_path)
    (tmp_path / "old" / "total").write_bytes(b"900")
    assert changes(before, fingerprints(tmp_path)) == ["changed old/total"]
