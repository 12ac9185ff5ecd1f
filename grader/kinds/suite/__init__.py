"""`suite`: the tests that a course already has, run as they stand."""
