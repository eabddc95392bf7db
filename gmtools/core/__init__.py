"""What every mechanic shares: the game's state and numbers, orders, events, accounts and dice."""
