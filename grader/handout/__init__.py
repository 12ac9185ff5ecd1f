"""What students download, and how their work is checked and packed with nothing but that."""
