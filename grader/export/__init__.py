"""What the exports to all course systems share. In doubt, a cell is left as it was."""
