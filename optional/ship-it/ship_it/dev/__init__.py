"""Mocks of the help desk and the sign-in provider. For practice only."""
