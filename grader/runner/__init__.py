"""Has code parsed and run in workers, and turns what they say into checked records."""
