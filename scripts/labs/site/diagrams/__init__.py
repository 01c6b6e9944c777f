"""Draws the pages' Mermaid diagrams at build time, so that no reader loads Mermaid."""
