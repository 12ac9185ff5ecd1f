"""Finds who handed in what, in the folders, archives and downloads that staff point at."""
