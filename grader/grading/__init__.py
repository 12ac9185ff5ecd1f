"""Puts the parts to work: on one hand-in or a whole class, on every core, with a cache."""
