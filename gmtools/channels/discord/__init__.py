"""Discord, by its REST interface alone, so that nothing has to be kept running."""
