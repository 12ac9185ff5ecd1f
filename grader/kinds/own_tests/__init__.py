"""`tests_for`: the tests that a student writes, judged by the bugs that they catch."""
