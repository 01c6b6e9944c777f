"""Keeps the project and the labs as their manifests declare."""
