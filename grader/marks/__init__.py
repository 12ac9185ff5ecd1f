"""What staff typed, kept in `marks/ASSIGNMENT.csv`. The one thing that cannot be made again."""
