"""matplotlib's figures, as the charts that they show. No pixel, colour or size is looked at."""
