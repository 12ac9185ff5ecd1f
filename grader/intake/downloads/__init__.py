"""The bulk downloads of course systems: one module for each, and `recognise` to choose."""
