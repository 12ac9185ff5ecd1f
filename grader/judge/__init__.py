"""Runs one submission against a plan and says what it found."""
