"""Autograder bundles. All that runs on a platform needs only the standard library."""
