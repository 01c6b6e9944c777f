"""Checks the lure and the fixed rule. It only reads links, and opens none."""

from urllib.parse import urlsplit

import pytest

from exercises.our_own_links import is_ours, lure


def refuses(links):
    for link, why in links.items():
        try:
            allowed = is_ours(link)
        except (ValueError, AttributeError) as error:
            pytest.fail(f"For {link!r}, is_ours must say no. It raised {error!r}.")
        assert not allowed, f"is_ours allows {link!r}, but {why}."


def test_the_lure_passes_the_colleagues_rule_and_leads_elsewhere():
    for host in ("thief.example", "cards.test"):
        link = lure(host)
        assert str(link).startswith("https://larkfield.example"), (
            f"The colleague's rule refuses {link!r}."
        )
        reached = urlsplit(link.replace("\\", "/")).hostname
        assert f".{reached}".endswith(f".{host}"), (
            f"{link!r} leads to {reached}, which the owner of {host} does not serve."
        )


def test_our_own_links_are_allowed():
    for link in (
        "https://larkfield.example",
        "https://larkfield.example/returns?from=me@mail.example",
        "https://larkfield.example?page=2",
        "https://help.larkfield.example/lamps#bulbs",
        "https://eu-2.help.larkfield.example/",
    ):
        assert is_ours(link), f"is_ours refuses {link!r}, which is ours."


def test_a_link_to_another_host_is_refused():
    links = [
        "https://larkfield.example.thief.example/",
        "https://larkfield.example@thief.example/",
        "https://notlarkfield.example/",
        "https://larkfield-example/",
        "https://thief.example/larkfield.example",
        "https://thief.example/.larkfield.example",
        "https://thief.example#.larkfield.example",
        "https://thief.example\\.larkfield.example/",
    ]
    refuses(dict.fromkeys(links, "a browser would go to someone else's host"))


def test_anything_but_one_plain_https_link_is_refused():
    refuses(
        {
            "http://larkfield.example/": "it is not https",
            "https://lead@larkfield.example/": "it has a user name",
            "https://larkfield.example:8443/": "it has a port",
            "https://larkfield.example/ https://thief.example/": "that is two links",
            "https://larkfield.example/\nthief.example": "that is two links",
            "https://[larkfield.example": "that is no link",
            "": "that is no link",
        }
    )
