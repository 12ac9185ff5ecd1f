"""The types of value that tests handle: how each is sent, compared, shown and varied."""
