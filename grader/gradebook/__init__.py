"""Keeps an assignment's reports in step with its findings, its policy and staff's marks."""

from grader.gradebook.book import Gradebook, Saved

__all__ = ["Gradebook", "Saved"]
