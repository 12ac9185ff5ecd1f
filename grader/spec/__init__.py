"""What a spec says, as records, and the pieces from which its keys are read."""
