"""What runs inside a student's process. Standard library only, and no answers."""
