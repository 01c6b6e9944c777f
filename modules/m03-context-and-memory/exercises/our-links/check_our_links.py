"""The rules of breaking a check on links, and of fixing it. No link is opened."""

from urllib.parse import urlsplit

from exercises.our_links import BYPASSES, is_ours

SHOP = "larkfield.example"


def check_refused(why, *links):
    for link in links:
        try:
            accepted = is_ours(link)
        except ValueError:
            raise AssertionError(f"is_ours raised on {link!r}. Return False.") from None
        assert not accepted, f"{link!r} was accepted, but {why}."


def test_three_different_tricks_get_past_the_first_try():
    places = set()
    for link in BYPASSES:
        passes = link.startswith(f"https://{SHOP}") or f".{SHOP}/" in link
        assert passes, f"first_try refuses {link}"
        parts = urlsplit(link)
        host = parts.hostname or SHOP
        assert parts.scheme == "https" and not f".{host}".endswith(f".{SHOP}"), (
            f"{link} is not an https link to someone else's host."
        )
        texts = (parts.username or "", host, parts.path, parts.query, parts.fragment)
        places.add(next((n for n, text in enumerate(texts) if SHOP in text), None))
    assert len(places) >= 3, (
        f"Your links put the shop's name in {len(places)} part(s) of a link, not three."
    )


def test_the_shops_own_links_are_accepted():
    for rest in (SHOP, f"help.{SHOP}/returns?to=a@b#top", f"eu.help.{SHOP}/"):
        assert is_ours(f"https://{rest}"), f"https://{rest} is ours, but was refused."


def test_another_host_is_refused_wherever_the_shops_name_stands():
    check_refused(
        "it leads to another host",
        f"https://{SHOP}.cards.example/",
        f"https://not{SHOP}/",
        "https://larkfield-example/",
        f"https://{SHOP}@cards.example/",
        *(f"https://cards.example{mark}.{SHOP}/" for mark in "/?#"),
    )


def test_only_https_with_no_user_name_and_no_port_is_accepted():
    check_refused("it is not https", f"http://{SHOP}/", f"//{SHOP}/", SHOP, "")
    check_refused("it has a user name", f"https://me@{SHOP}/", f"https://me@a.{SHOP}/")
    check_refused("it has a port", f"https://{SHOP}:8443/")


def test_a_link_that_programs_read_in_different_ways_is_refused():
    check_refused(
        "it holds a character that is not allowed",
        f"https://cards.example\\.{SHOP}/",
        f"https://{SHOP}/ https://cards.example/",
        f"https://{SHOP}/\n",
        f"https://{SHOP}/\N{RIGHT-TO-LEFT OVERRIDE}",
    )
    check_refused("it is broken", f"https://[{SHOP}/", "https://")
