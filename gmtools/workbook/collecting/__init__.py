"""From a source's posts to this turn's: whose each is, and whether it came in time."""
