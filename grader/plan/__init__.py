"""An assignment's cases with their expected outcomes, and the verdict on one outcome."""
