"""Starts, confines, watches and ends the processes that run student code."""
