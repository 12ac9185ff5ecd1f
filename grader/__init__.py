"""An autograder for Python courses."""

__version__ = "0.1.0"
