"""`style`: how the code is written, as ruff sees it with the course's own settings."""
