"""Renews library books for members who write in."""
