"""The business service keeps its own rule, with no MCP in sight."""

import pytest

from support_mcp.knowledge import NotFound, knowledge_of


def test_an_organization_holds_none_of_the_others_tickets():
    assert knowledge_of("bramble").ticket("T-20001").subject == "Pages missing"
    with pytest.raises(NotFound):
        knowledge_of("larkfield").ticket("T-20001")


def test_each_organization_has_its_own_returns_policy():
    assert "30 days" in knowledge_of("larkfield").document("returns").text
    assert "14 days" in knowledge_of("bramble").document("returns").text


def test_search_puts_a_match_in_the_title_first():
    assert knowledge_of("larkfield").search("Gift card refund")[0].name == "gift-cards"
