"""Slow, obvious versions of the fast paths."""
