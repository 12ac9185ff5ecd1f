"""Ranks pairs of hand-ins by what they share. It runs no student code."""
