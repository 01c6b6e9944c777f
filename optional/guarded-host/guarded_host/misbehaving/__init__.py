"""Puts the hosts in front of the small servers that misbehave."""
