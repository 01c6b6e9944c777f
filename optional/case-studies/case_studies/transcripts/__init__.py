"""Lesson 1: read what a model really did, and audit it."""
