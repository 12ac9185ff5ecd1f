"""One module for each family of value types."""
