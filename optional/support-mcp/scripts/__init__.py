"""The host side of the lab: programs that start a server and talk to it."""
