"""Recording results, putting them right, and the log of who changed what."""
