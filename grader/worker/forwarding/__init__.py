"""Lets a student's tests use code that is in another process, where they cannot read it.

The judge passes messages between the two processes, and does not look into them.
"""

FORWARDED = "<forwarded>"  # what an `Ask` is about, when it holds such a message
END = ""  # sent in place of a message: the other process has finished
