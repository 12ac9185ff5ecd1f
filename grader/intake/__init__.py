"""Turns folders, archives and course systems' downloads into submissions."""
