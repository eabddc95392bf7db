"""AP-01 to AP-07: countries that play themselves, through the same orders as a player."""
