"""The drivers that run a course's own tests. Each is imported only where it is used."""

COLLECT, LIST = "", "*"  # what a case of the pytest driver is given, where that is no test's key
PROMPT_FILE = "<test>"
