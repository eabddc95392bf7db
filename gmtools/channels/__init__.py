"""Forums and Discord. No other package uses a network."""
