"""Carries the teenshark command. There is no Python API."""
