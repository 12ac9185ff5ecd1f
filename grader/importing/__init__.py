"""`grader import`: from a folder with a solution or starter and its tests, to a spec."""
