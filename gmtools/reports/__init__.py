"""What is posted: the update, written from a template in a forum's own markup."""
