"""Proves a spec against right and wrong solutions."""
