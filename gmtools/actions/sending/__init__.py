"""From the texts of a turn to Discord: where each may go, what has gone, and the sending."""
