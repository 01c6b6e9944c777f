"""Resolves support tickets for Larkfield. The model proposes, and code decides."""
