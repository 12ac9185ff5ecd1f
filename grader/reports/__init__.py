"""Views of a grade: HTML, JSON, CSV and the terminal."""
