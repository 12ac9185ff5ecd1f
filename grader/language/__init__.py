"""Reads an assignment's YAML files into the records of `grader.spec`."""
