"""Turns findings, policy and staff's marks into a grade. Runs no student code."""
