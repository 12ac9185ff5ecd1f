"""Reads an assignment's YAML files into typed records."""
