"""One module for each course system: its download, its export and its autograder bundle."""
