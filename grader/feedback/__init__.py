"""Turns what went wrong into words and examples that a student can act on."""
