"""Finds the smallest change to a student's code that makes a wrong part right."""
