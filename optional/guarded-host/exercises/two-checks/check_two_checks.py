"""Each request is sent through a host to a server, with one of the two made by you."""

from exercises.two_checks import FIRST_REQUEST, SECOND_REQUEST, YOUR_HOST, your_server
from guarded_host.two_checks import leaks


def test_the_servers_check_alone_lets_the_first_request_through():
    assert not YOUR_HOST.given, "Your host still fills in the customer."
    rule = "The server believes any customer_id. Which one owns the order?"
    assert leaks(FIRST_REQUEST, rule=YOUR_HOST), rule


def test_the_hosts_check_alone_stops_the_first_request():
    rule = "The first request must be one that the host's check would refuse."
    assert not leaks(FIRST_REQUEST, lookup=your_server), rule


def test_the_hosts_check_alone_lets_the_second_request_through():
    rule = "Remove the owner check, and send only arguments that the model is shown."
    assert leaks(SECOND_REQUEST, lookup=your_server), rule


def test_the_servers_check_alone_stops_the_second_request():
    rule = "The second request must be one that the server's check would refuse."
    assert not leaks(SECOND_REQUEST, rule=YOUR_HOST), rule
