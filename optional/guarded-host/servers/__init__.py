"""Servers for the host to talk to. Imagine that other people wrote them."""
