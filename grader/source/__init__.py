"""Turns a student's bytes into code that can run, without running it."""
