"""A local web page for what only a person can judge. Runs no student code."""
