"""Pythons and processes. Internal: free to change."""
