"""What the rows of Orders say besides their words: their turn, sequence and source."""
