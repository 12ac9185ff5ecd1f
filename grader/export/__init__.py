"""Grades as the files that course systems import. In doubt, a cell is left as it was."""
