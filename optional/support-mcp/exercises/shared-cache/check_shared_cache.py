"""A cache may save a request. It may never change who sees what."""

import pytest
from mcp.types import ListResourcesResult

from exercises.shared_cache import SharedCache


def fetches(scope, *requests):
    """Make the requests of one cache. Say of each whether it went to the server."""
    cache, fetched = SharedCache(), []

    def fetch():
        fetched[-1] = True
        return ListResourcesResult(resources=[], ttl_ms=1000, cache_scope=scope)

    for method, token, now_ms in requests:
        fetched.append(False)
        result = cache.get(method, token, now_ms, fetch)
        assert isinstance(result, ListResourcesResult), "Return the result itself."
    return fetched


def test_a_private_result_is_never_given_to_another_token():
    went = fetches("private", ("list", "amira", 0), ("list", "wen", 0))
    assert went == [True, True], "A private result is for the same token only."


def test_each_token_reuses_its_own_private_result():
    went = fetches("private", *[("list", "amira", 0), ("list", "wen", 0)] * 2)
    assert went[2:] == [False, False], "Keep a private result for each token."


def test_a_public_result_is_shared():
    went = fetches("public", ("list", "amira", 0), ("list", "wen", 0))
    assert went == [True, False], "A public result is reused for every token."


@pytest.mark.parametrize("scope", ["public", "private"])
def test_a_result_is_reused_only_while_fresh_and_for_the_same_method(scope):
    went = fetches(scope, *[("list", "wen", ms) for ms in (0, 999, 1000)])
    assert went == [True, False, True], "Reuse a result for ttl_ms, and no longer."
    went = fetches(scope, ("list", "wen", 0), ("other", "wen", 0))
    assert went == [True, True], "Each method has its own result."
