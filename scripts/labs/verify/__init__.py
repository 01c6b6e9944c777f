"""Verifies that the project and the labs are what their manifests declare."""
