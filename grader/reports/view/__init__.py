"""The view model: a grade, worded and ordered once for pages, terminals, CI and platforms."""
